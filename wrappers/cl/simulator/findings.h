// Gathers findings, each once however often it happens. One thread.
#pragma once

#include "wrappers/cl/protocol/kernel_data.h"

#include <map>

namespace stillframe::cl {

class Findings {
public:
    enum class Kind : std::uint8_t {
        Race,
        OutOfBounds,
        Uninitialised,
        Barrier,
        BadAccess,
        Division
    };

    static const char* nameOf(Kind kind) {
        constexpr const char* names[] = {
            "Race",       "Out-of-bounds access", "Uninitialised value", "Divergent barrier",
            "Bad access", "Division by zero"};
        return names[static_cast<int>(kind)];
    }

    // The same kind at the same lines, in the same buffer, is the same finding. `describe` fills in
    // the summary and the witnesses, and is called only the first time.
    void add(Kind kind, protocol::SourceLine one, protocol::SourceLine other, std::uint64_t buffer,
             const auto& describe) {
        const auto [entry, fresh] = m_positions.try_emplace(
            {kind, std::min(one, other), std::max(one, other), buffer}, m_list.size());
        if (fresh)
            describe(m_list.emplace_back(protocol::KernelFinding{nameOf(kind)}));
        ++m_list[entry->second].count;
    }

    const std::vector<protocol::KernelFinding>& list() const { return m_list; }

private:
    std::map<std::tuple<Kind, protocol::SourceLine, protocol::SourceLine, std::uint64_t>,
             std::size_t>
        m_positions;
    std::vector<protocol::KernelFinding> m_list;
};

} // namespace stillframe::cl
