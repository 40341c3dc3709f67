#include "wrappers/cl/simulator/checker.h"

#include "wrappers/cl/simulator/oclgrind.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

using protocol::KernelFinding;
using Kind = Findings::Kind;

constexpr std::uint64_t stepsInTurn = 1'000'000; // an item may be spinning until another has run
constexpr std::uint64_t lowestHostAddress = 1U << 16;

std::string boundsText(const Region& region) {
    return fmt::format("{} in {} memory has {} elements of {}, in {} bytes", region.name,
                       spaceName(region.space), describe(region).count, region.element->name,
                       region.size);
}

std::string actionText(const Access& access, const std::string& place) {
    return fmt::format("{} {} bytes at {}", access.writes ? "writes" : "reads", access.size, place);
}

} // namespace

bool Checker::run(const Index3& id, std::uint64_t mostSteps) {
    Group group(m_machine, m_definedness, id, this);
    m_group = &group;
    m_races.beginGroup(group);
    m_arrays.beginGroup(group);
    m_guesses.beginGroup(group);
    do {
        while (std::ranges::any_of(group.items(), &Item::ready)) {
            for (Item& item : group.items()) {
                for (std::uint64_t turn = 0; turn < stepsInTurn && item.ready(); ++turn, ++steps)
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

void Checker::addHere(Kind kind, std::uint64_t buffer, const auto& summary, const auto& action) {
    const protocol::SourceLine here = m_group->actorsSite().place;
    findings.add(kind, here, here, buffer, [&](KernelFinding& finding) {
        finding.summary = summary();
        finding.witnesses = {{here, m_group->actor().global, action()}};
    });
}

void Checker::addOutOfBounds(const Access& access,
                             const std::optional<ArrayBounds::Extent>& array) {
    const Item& item = m_group->actor();
    const std::uint64_t buffer = access.space == Space::Private ? 0 : nearestBuffer(access.address);
    const auto region = [&] {
        return array ? m_arrays.regionOf(access.space, *array)
                     : m_group->regionNear(item, access.space, access.address);
    };
    addHere(
        Kind::OutOfBounds, buffer * 4 + std::uint64_t(access.space),
        [&] {
            const std::optional<Region> left = region();
            return left ? boundsText(*left) : "through a null or wild pointer";
        },
        [&] {
            const std::optional<Region> left = region();
            return actionText(access, left
                                          ? placeIn(*left, access.address)
                                          : m_group->placeText(item, access.space, access.address));
        });
}

void Checker::checkPermission(const Access& access, std::uint64_t flags) {
    if ((flags & (access.writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) == 0)
        return;
    addHere(
        Kind::BadAccess, access.buffer(),
        [&] {
            return access.writes ? "a write to memory that is CL_MEM_READ_ONLY"
                                 : "a read of memory that is CL_MEM_WRITE_ONLY";
        },
        [&] {
            return actionText(access,
                              m_group->placeText(m_group->actor(), access.space, access.address));
        });
}

bool Checker::accessed(const Access& access, bool valid) {
    if (!valid && access.space == Space::Global && access.buffer() == 0 &&
        access.address >= lowestHostAddress && m_machine.saved().setting.sharesAllMemory)
        throw Unsupported{
            {{"a pointer into memory that clSVMAlloc did not make", m_group->actorsSite().place}}};
    const std::optional<ArrayBounds::Extent> overrun = m_arrays.overrunBy(access);
    if (!valid || overrun)
        addOutOfBounds(access, overrun);
    if (!valid || access.space == Space::Private)
        return valid && !overrun;
    if (access.writes && access.space == Space::Global)
        outputs.written(access);
    if (overrun)
        return false;
    const oclgrind::Memory::Buffer& buffer = *access.memory.getBuffer(access.address);
    checkPermission(access, buffer.flags);
    if (access.writes || (buffer.flags & CL_MEM_READ_ONLY) == 0) {
        const std::uint8_t* present = buffer.data + access.offset();
        m_guesses.accessed(access, present);
        m_races.accessed(access, present,
                         !access.writes && m_guesses.isGuess(m_group->actorsSite()));
    }
    return true;
}

void Checker::misusedImage(const ImageFault& fault) {
    addHere(
        fault.outside ? Kind::OutOfBounds : Kind::BadAccess,
        nearestBuffer(fault.image) * 4 + std::uint64_t(Space::Global),
        [&] {
            const auto image = m_group->regionNear(m_group->actor(), Space::Global, fault.image);
            return (image ? image->name : "the image") + ' ' + fault.cause;
        },
        [&] { return fault.action; });
}

void Checker::barrierReached() {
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

void Checker::dividedByZero() {
    addHere(
        Kind::Division, 0, [] { return "its result is unspecified"; },
        [] { return "divides an integer by zero"; });
}

// Of misaligned pointers and of copies that the items disagree on.
void Checker::errorLogged(const std::string& message) {
    if (!message.ends_with("(barrier)"))
        addHere(
            Kind::BadAccess, 0, [&] { return message; }, [] { return "does that"; });
}

} // namespace stillframe::cl
