// Answers the requests that step a work-item and look into it. It keeps the last run, and starts
// another whenever a request is about an earlier moment or another item. The main thread.
#pragma once

#include "wrappers/cl/protocol/kernel_messages.h"
#include "wrappers/cl/simulator/expression.h"
#include "wrappers/cl/simulator/item_run.h"

namespace stillframe::cl {

class Debugger {
public:
    explicit Debugger(Machine& machine) : m_machine(machine) {}

    protocol::BreakPoint place(const protocol::PlaceBreakPoint& request);
    protocol::KernelStop move(const protocol::MoveInKernel& request);

    std::vector<protocol::Variable> variables(const protocol::GetVariables& request);
    std::vector<protocol::ItemValue> acrossGroup(const protocol::GetAcrossGroup& request);
    protocol::MemoryRows memory(const protocol::GetKernelMemory& request);

    // After anything else has used the machine, or a run has failed.
    void forgetRun() { m_run.reset(); }

private:
    using BreakPoints = std::map<protocol::SourceLine, std::optional<Expression>>;

    ItemRun& seek(const protocol::KernelMoment& moment);
    const std::vector<Declared>& variablesAt(const Site& site);
    Scope scopeOf(Group& group, const Item& item, std::uint32_t frame);
    // Empty if it meets none; otherwise any remark on its condition.
    std::optional<std::string> meets(Group& group, const Item& item, const BreakPoints& points);

    protocol::KernelStop stopHere(const std::string& reason, const std::string& note = "");
    protocol::KernelStop startOf(const Index3& item, const std::string& note = "");
    protocol::KernelStop run(protocol::MoveInKernel::Kind kind, const BreakPoints& points,
                             bool fromStart);
    protocol::KernelStop search(const BreakPoints& points, bool fromStart);
    protocol::KernelStop switchTo(const Index3& item);

    Machine& m_machine;
    std::optional<ItemRun> m_run;
    std::uint64_t m_firstSteps = 0; // up to the item's first statement
    std::map<std::uint32_t, std::vector<Declared>> m_variables;
};

} // namespace stillframe::cl
