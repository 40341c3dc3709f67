// The half of Definedness that is about memory.
#include "wrappers/cl/simulator/definedness.h"

#include "wrappers/cl/simulator/group.h"

#include <fmt/core.h>

namespace stillframe::cl {

Definedness::Definedness(const Machine& machine, Findings* findings)
    : m_globalMemory(machine.globalMemory()), m_findings(findings) {
    for (std::uint32_t at = 0; at < machine.saved().allocations.size(); ++at) {
        const Allocation& allocation = machine.saved().allocations[at];
        const auto whole = [&](const Range& range) {
            return range.end - range.start == allocation.size;
        };
        if (std::ranges::any_of(allocation.initialised, whole))
            continue;
        const std::size_t buffer = machine.addressOf(at) >> offsetBits(Space::Global);
        allocated(m_globalMemory, buffer, allocation.size);
        for (const std::string& kernel : machine.suspectedWriters(at)) {
            std::string& names = m_suspectedWriters[buffer];
            names += (names.empty() ? "" : " or ") + kernel;
        }
        for (const Range& range : allocation.initialised)
            std::ranges::fill(marksAt(m_globalMemory, buffer, range.start, range.end - range.start),
                              set);
    }
}

void Definedness::beginGroup(Group& group, std::size_t itemCount) {
    m_group = &group;
    std::erase_if(m_marks, [&](const auto& entry) { return entry.first != &m_globalMemory; });
    m_taints.assign(itemCount, {});
    m_originsBySite.clear();
}

void Definedness::allocated(const oclgrind::Memory& memory, std::size_t buffer,
                            std::size_t unsetSize) {
    std::vector<std::vector<Mark>>& buffers = m_marks[&memory];
    buffers.resize(std::max(buffers.size(), buffer + 1));
    buffers[buffer].assign(unsetSize, neverWritten);
}

std::span<Definedness::Mark> Definedness::marksAt(const oclgrind::Memory& memory,
                                                  std::size_t buffer, std::size_t offset,
                                                  std::size_t size) const {
    const auto found = m_marks.find(&memory);
    if (found == m_marks.end() || buffer >= found->second.size() ||
        found->second[buffer].size() < offset + size)
        return {};
    return std::span(found->second[buffer]).subspan(offset, size);
}

std::vector<bool> Definedness::unsetBytes(const oclgrind::Memory& memory, std::size_t buffer,
                                          std::size_t offset, std::size_t size) const {
    const std::span<Mark> marks = marksAt(memory, buffer, offset, size);
    return {marks.begin(), marks.end()};
}

void Definedness::accessed(const Access& access, bool valid) {
    const std::span<Mark> marks =
        valid ? marksAt(access.memory, access.buffer(), access.offset(), access.size)
              : std::span<Mark>();
    if (access.writes)
        store(access, marks);
    else
        load(access, marks);
}

void Definedness::load(const Access& access, std::span<Mark> marks) {
    m_loaded.resize(m_loaded.size() + access.size, set);
    const std::span<Mark> taken = std::span(m_loaded).last(access.size);
    for (std::size_t at = 0; at < marks.size(); ++at) {
        taken[at] = marks[at];
        m_loadedUnset = m_loadedUnset || marks[at] != set;
        if (marks[at] != neverWritten)
            continue;
        const Item& item = m_group->actor();
        const Site& site = m_group->actorsSite();
        const auto [entry, fresh] =
            m_originsBySite.try_emplace({site.id, item.position}, firstOrigin + m_origins.size());
        if (fresh && m_findings)
            m_origins.push_back(
                {{site.place, item.global,
                  "reads " + m_group->placeText(item, access.space, access.address + at)},
                 access.space,
                 access.buffer()});
        taken[at] = entry->second;
    }
    if (access.atomic && m_loadedUnset)
        report(std::ranges::max(m_loaded), "updates it atomically");
}

void Definedness::store(const Access& access, std::span<Mark> marks) {
    if (access.atomic || (!m_loadedUnset && m_taints[m_group->actor().position].empty())) {
        std::ranges::fill(marks, set);
    } else {
        const std::optional<Taint> taint =
            m_group->actsAsOne() ? std::nullopt : stored(access.size);
        std::vector<Mark> written = taint ? std::vector<Mark>() : m_loaded;
        written.resize(access.size, set);
        for (std::size_t at = 0; taint && at < access.size; ++at)
            written[at] = taint->bytes[std::min(at, widestValue - 1)] ? taint->origin : set;
        // A copy of a struct takes its padding along.
        const auto unset = [](Mark mark) { return mark != set; };
        const bool leaks =
            taint ? std::ranges::any_of(written, unset) : std::ranges::all_of(written, unset);
        if (access.space == Space::Global && leaks && !written.empty())
            report(std::ranges::max(written), "stores the result in global memory");
        if (access.space == Space::Global && m_findings)
            std::ranges::fill(marks, set); // said once is enough
        else
            std::copy_n(written.begin(), marks.size(), marks.begin());
    }
    if (m_group->actsAsOne()) {
        m_loaded.clear();
        m_loadedUnset = false;
    }
}

void Definedness::report(Mark origin, const char* use) {
    if (m_findings == nullptr || origin < firstOrigin)
        return;
    const Origin& source = m_origins[origin - firstOrigin];
    const bool suspected =
        source.space == Space::Global && m_suspectedWriters.contains(source.buffer);
    m_findings->add(
        suspected ? Findings::Kind::BadAccess : Findings::Kind::Uninitialised, source.read.place,
        source.read.place, 0, [&](protocol::KernelFinding& finding) {
            finding.summary =
                suspected ? fmt::format("the host never wrote this, so either the kernel {} made a "
                                        "write to memory that is CL_MEM_READ_ONLY, or nothing has "
                                        "written it",
                                        m_suspectedWriters.at(source.buffer))
                          : fmt::format("{} memory is read before anything has written it",
                                        spaceName(source.space));
            finding.witnesses = {source.read,
                                 {m_group->actorsSite().place, m_group->actor().global, use}};
        });
}

} // namespace stillframe::cl
