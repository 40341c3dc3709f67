#include "wrappers/cl/simulator/races.h"

#include <fmt/core.h>
#include <utility>

namespace stillframe::cl {
namespace {

constexpr std::uint64_t pageBytes = 64;

const char* verbOf(const Access& access) {
    return access.atomic ? "atomically updates" : access.writes ? "writes" : "reads";
}

} // namespace

void Races::beginGroup(Group& group) {
    m_group = &group;
    m_pages[1].clear();
    m_firstItem = m_items.size();
    for (const Item& item : group.items())
        m_items.push_back(item.global);
    m_items.push_back(group.items().front().global);
}

void Races::fenced(bool local, bool global) {
    ++m_barriers;
    m_phases[0] += global;
    m_phases[1] += local;
}

void Races::accessed(const Access& access, const std::uint8_t* present, bool isGuess) {
    m_reported = false;
    for (std::uint64_t done = 0; done < access.size;) {
        const std::uint64_t address = access.address + done;
        Page& page = m_pages[access.space == Space::Local][address / pageBytes];
        page.cells.resize(pageBytes / page.cellBytes);
        if (page.cellBytes > 1 && (access.address | access.size) % page.cellBytes != 0) {
            Page split{1};
            for (const Cell& cell : page.cells)
                split.cells.insert(split.cells.end(), page.cellBytes, cell);
            page = std::move(split);
        }
        const bool changes =
            !access.data || std::memcmp(access.data + done, present + done, page.cellBytes) != 0;
        touch(page.cells[address % pageBytes / page.cellBytes], access, address, changes, isGuess);
        done += page.cellBytes;
    }
}

void Races::touch(Cell& cell, const Access& access, std::uint64_t address, bool changes,
                  bool isGuess) {
    const std::uint32_t phase = m_phases[access.space == Space::Local];
    const Touch now{m_group->actorsSite().id,
                    std::uint32_t(m_group->actsAsOne() ? m_items.size() - 1
                                                       : m_firstItem + m_group->actor().position),
                    access.writes || access.atomic ? phase : m_barriers};
    const auto check = [&](const Touch& earlier, const char* verb, std::uint32_t unordered) {
        if (earlier.site != 0 && earlier.item != now.item &&
            (earlier.item < m_firstItem || earlier.phase == unordered))
            report(earlier, verb, access, address);
    };
    // One from an earlier group stays, as nothing can order it.
    const auto remember = [&](std::array<Touch, 2>& pair) {
        if (pair[0].item != now.item && (pair[1].site == 0 || pair[1].item >= m_firstItem))
            pair[1] = pair[0];
        pair[0] = now;
    };
    // Items that all store the same value agree, in whatever order they run.
    if (!access.writes || changes)
        check(cell.write, "writes", phase);
    if (isGuess) {
        cell.guess = now;
        return;
    }
    if (access.writes && !access.atomic)
        check(cell.guess, "reads", m_barriers);
    for (std::size_t at = 0; at < 2; ++at) {
        // A read has its value before any barrier is passed; kernels that work in place rely on it.
        if (access.writes)
            check(cell.reads[at], "reads", m_barriers);
        if (!access.atomic)
            check(cell.atomics[at], "atomically updates", phase);
    }
    if (access.atomic)
        remember(cell.atomics);
    else if (!access.writes)
        remember(cell.reads);
    else if (changes || cell.write.site == 0 || cell.write.item >= m_firstItem)
        cell.write = now;
}

void Races::report(const Touch& earlier, const char* verb, const Access& access,
                   std::uint64_t address) {
    if (std::exchange(m_reported, true))
        return;
    const protocol::SourceLine there = m_group->machine().code().site(earlier.site).place;
    const protocol::SourceLine here = m_group->actorsSite().place;
    const bool local = access.space == Space::Local;
    m_findings.add(
        Findings::Kind::Race, there, here, access.buffer() * 2 + local,
        [&](protocol::KernelFinding& finding) {
            const std::string place = m_group->placeText(m_group->actor(), access.space, address);
            finding.summary = fmt::format(
                "on {} in {} memory; {}", place.substr(0, place.find('[')), spaceName(access.space),
                earlier.item < m_firstItem
                    ? "the work-items are in different groups, which nothing orders"
                : local ? "there is no barrier(CLK_LOCAL_MEM_FENCE) between the two"
                        : "there is no barrier(CLK_GLOBAL_MEM_FENCE) between the two");
            finding.witnesses = {{there, m_items[earlier.item], verb + (' ' + place)},
                                 {here, m_group->actor().global, verbOf(access) + (' ' + place)}};
        });
}

} // namespace stillframe::cl
