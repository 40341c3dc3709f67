#include "wrappers/cl/simulator/checks.h"

#include "wrappers/cl/simulator/oclgrind.h"
#include "wrappers/cl/simulator/outputs.h"
#include "wrappers/cl/simulator/races.h"
#include "wrappers/common/player_loop.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

using protocol::KernelFinding;
using Kind = Findings::Kind;

// A sample is bounded by instructions rather than by time, so that it is the same on any machine.
constexpr std::uint64_t itemsInSample = 1U << 14;
constexpr std::uint64_t fewestGroupsInSample = 4;
constexpr std::uint64_t stepsInSample = 20'000'000;
constexpr std::uint64_t mostStepsInSample = 100'000'000;
constexpr std::uint64_t stepsInTurn = 1'000'000; // an item may be spinning until another has run
constexpr std::size_t mostPrinted = 1U << 16;

// The ends and corners first, where bounds are overrun; then pairs of neighbours, which may race.
std::vector<std::uint64_t> chooseGroups(const Index3& counts, std::uint64_t most) {
    const std::uint64_t total = counts.product();
    std::vector<std::uint64_t> chosen;
    std::set<std::uint64_t> taken;
    const auto add = [&](std::uint64_t position) {
        if (position < total && chosen.size() < most && taken.insert(position).second)
            chosen.push_back(position);
    };
    for (const std::uint64_t position :
         {std::uint64_t{0}, total - 1, std::uint64_t{1}, counts.at[0], counts.at[0] * counts.at[1]})
        add(position);
    for (unsigned corner = 0; corner < 8; ++corner)
        add(positionIn(counts,
                       {{(corner & 1) * (counts.at[0] - 1), (corner >> 1 & 1) * (counts.at[1] - 1),
                         (corner >> 2) * (counts.at[2] - 1)}}));
    add(total - 2);
    for (std::uint64_t stride = std::bit_floor(total);
         stride > 0 && chosen.size() < std::min(most, total); stride /= 2) {
        for (std::uint64_t position = stride; position < total && chosen.size() < most;
             position += stride) {
            add(position - 1);
            add(position);
        }
    }
    return chosen;
}

// A read that loses a race finds nothing there yet. That is the same fault.
std::vector<KernelFinding> withoutSymptoms(const std::vector<KernelFinding>& findings) {
    const auto variableOf = [](const protocol::Witness& one) {
        return one.action.substr(0, one.action.find('['));
    };
    std::vector<KernelFinding> causes;
    for (const KernelFinding& finding : findings) {
        const protocol::Witness& read = finding.witnesses.front();
        const auto explains = [&](const KernelFinding& other) {
            return other.kind == Findings::nameOf(Kind::Race) &&
                   std::ranges::any_of(other.witnesses, [&](const auto& one) {
                       return one.place == read.place && variableOf(one) == variableOf(read);
                   });
        };
        if (finding.kind != Findings::nameOf(Kind::Uninitialised) ||
            std::ranges::none_of(findings, explains))
            causes.push_back(finding);
    }
    return causes;
}

class Checker : Watcher {
public:
    explicit Checker(Machine& machine) : outputs(machine), m_machine(machine) {}

    // False if the group had not finished after that many steps.
    bool run(const Index3& id, std::uint64_t mostSteps) {
        Group group(m_machine, m_definedness, id, this);
        m_group = &group;
        m_races.beginGroup(group);
        do {
            while (std::ranges::any_of(group.items(), &Item::ready)) {
                for (Item& item : group.items()) {
                    for (std::uint64_t turn = 0; turn < stepsInTurn && item.ready();
                         ++turn, ++steps)
                        group.step(item);
                    if (item.next)
                        lastPlace = item.next->place;
                    if (steps > mostSteps)
                        return false;
                }
            }
        } while (group.passBarrier());
        return true;
    }

    Findings findings;
    Outputs outputs;
    std::uint64_t steps = 0;
    protocol::SourceLine lastPlace;

private:
    void addHere(Kind kind, std::uint64_t buffer, const auto& summary, const auto& action) {
        const protocol::SourceLine here = m_group->actorsSite().place;
        findings.add(kind, here, here, buffer, [&](KernelFinding& finding) {
            finding.summary = summary();
            finding.witnesses = {{here, m_group->actor().global, action()}};
        });
    }

    std::string boundsText(const Access& access) const {
        const std::optional<Region> region =
            m_group->regionNear(m_group->actor(), access.space, access.address);
        if (!region)
            return "through a null or wild pointer";
        return fmt::format("{} in {} memory has {} elements of {}, in {} bytes", region->name,
                           spaceName(region->space),
                           region->size / std::max<std::size_t>(region->element->size, 1),
                           region->element->name, region->size);
    }

    void accessed(const Access& access, bool valid) override {
        const auto action = [&] {
            return fmt::format("{} {} bytes at {}", access.writes ? "writes" : "reads", access.size,
                               m_group->placeText(m_group->actor(), access.space, access.address));
        };
        if (!valid) {
            // An address just below a buffer belongs to that buffer.
            const std::uint64_t buffer =
                access.space == Space::Private ? 0 : (access.address + (1ULL << 47)) >> 48;
            return addHere(
                Kind::OutOfBounds, buffer * 4 + std::uint64_t(access.space),
                [&] { return boundsText(access); }, action);
        }
        if (access.space == Space::Private)
            return;
        const oclgrind::Memory::Buffer& buffer = *access.memory.getBuffer(access.address);
        if ((buffer.flags & (access.writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0)
            addHere(
                Kind::BadAccess, access.buffer(),
                [&] {
                    return access.writes ? "a write to memory that is CL_MEM_READ_ONLY"
                                         : "a read of memory that is CL_MEM_WRITE_ONLY";
                },
                action);
        if (access.writes || (buffer.flags & CL_MEM_READ_ONLY) == 0)
            m_races.accessed(access, buffer.data + access.offset());
        if (access.writes && access.space == Space::Global)
            outputs.written(access);
    }

    void fenced(bool local, bool global) override { m_races.fenced(local, global); }

    void barrierReached() override {
        const Item& first = m_group->actor();
        const auto agrees = [&](const Item& item) {
            return item.barrier && item.whereabouts() == first.whereabouts();
        };
        const std::vector<Item>& items = m_group->items();
        const auto other = std::ranges::find_if_not(items, agrees);
        if (other == items.end())
            return;
        const protocol::SourceLine here = first.barrier->place;
        const protocol::SourceLine there = other->barrier ? other->barrier->place : here;
        findings.add(Kind::Barrier, here, there, 0, [&](KernelFinding& finding) {
            finding.summary = fmt::format("only {} of the group's {} work-items come to it",
                                          std::ranges::count_if(items, agrees), items.size());
            finding.witnesses = {
                {here, first.global, "waits at this barrier"},
                {there, other->global,
                 other->barrier ? "waits at this one instead" : "finishes without coming to it"}};
        });
    }

    void dividedByZero() override {
        addHere(
            Kind::Division, 0, [] { return "its result is unspecified"; },
            [] { return "divides an integer by zero"; });
    }

    // Of misaligned pointers and of copies that the items disagree on.
    void complained(const std::string& message) override {
        if (!message.ends_with("(barrier)"))
            addHere(
                Kind::BadAccess, 0, [&] { return message; }, [] { return "does that"; });
    }

    Machine& m_machine;
    Definedness m_definedness{m_machine, &findings};
    Races m_races{findings};
    Group* m_group = nullptr;
};

} // namespace

protocol::KernelReport checkKernel(Machine& machine, std::uint64_t mostGroups) {
    machine.reset();
    std::ostringstream printed;
    std::streambuf* const silence = std::cout.rdbuf(printed.rdbuf());
    Checker checker(machine);
    protocol::KernelReport report{.totalGroups = machine.groupCounts().product()};
    const bool sample = mostGroups == 0;
    const std::vector<std::uint64_t> chosen = chooseGroups(
        machine.groupCounts(),
        sample ? std::max(itemsInSample / machine.info().group.product(), fewestGroupsInSample)
               : mostGroups);
    std::set<std::uint64_t> done;
    try {
        for (const std::uint64_t position : chosen) {
            if (sample &&
                checker.steps > stepsInSample * (done.size() < fewestGroupsInSample ? 2 : 1))
                break;
            common::reportProgress("Checking work-groups", done.size(), chosen.size());
            if (!checker.run(machine.groupAt(position), sample ? mostStepsInSample : UINT64_MAX)) {
                report.notes.push_back(
                    fmt::format("work-group ({}) was given up at line {}, after {} million "
                                "instructions in all. If it is "
                                "long rather than endless, name a number of groups to check.",
                                machine.groupAt(position).text(machine.info().dimensions),
                                checker.lastPlace.line, checker.steps / 1'000'000));
                break;
            }
            done.insert(position);
        }
    } catch (const Unsupported& unsupported) {
        report.obstacles = unsupported.obstacles;
    }
    std::cout.rdbuf(silence);
    report.printed = printed.str().substr(0, mostPrinted);
    report.findings = withoutSymptoms(checker.findings.list());
    report.checkedGroups = done.size();
    for (const std::uint64_t position :
         done.size() < report.totalGroups ? done : std::set<std::uint64_t>())
        report.groups.push_back(machine.groupAt(position));
    if (report.obstacles.empty() && report.notes.empty())
        checker.outputs.compare(done.size() == report.totalGroups, report);
    if (!done.empty() && done.size() < report.totalGroups)
        report.notes.emplace_back(
            "the other work-groups are not checked; ask for all of them to be sure.");
    return report;
}

} // namespace stillframe::cl
