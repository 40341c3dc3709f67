// Compares what the simulation wrote to global memory with what the device left there. The main
// thread.
#pragma once

#include "wrappers/cl/simulator/machine.h"

namespace stillframe::cl {

class Outputs {
public:
    explicit Outputs(Machine& machine) : m_machine(machine) {}

    void written(const Access& access);
    // After only some of the groups, just what those wrote can be compared.
    void compare(bool allGroups, protocol::KernelReport& report) const;

private:
    enum class Touch : std::uint8_t { None, Plain, Atomic };

    Machine& m_machine;
    std::map<std::size_t, std::vector<Touch>> m_touches; // for each byte, by buffer
};

} // namespace stillframe::cl
