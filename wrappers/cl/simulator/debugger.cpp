// The half of Debugger that moves.
#include "wrappers/cl/simulator/debugger.h"

#include "player/player_loop.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

using protocol::KernelStop;
using Move = protocol::MoveInKernel::Kind;

// Some seconds' worth, after which a move comes back rather than hang on an endless loop.
constexpr std::uint64_t stepsInMove = 30'000'000;

} // namespace

// Step 0 stands for the first statement, before any break point there has been met.
ItemRun& Debugger::seek(const protocol::KernelMoment& moment) {
    if (!m_run || m_run->item().global != moment.item ||
        m_run->item().steps > std::max(moment.steps, m_firstSteps)) {
        m_run.reset();
        m_firstSteps = m_run.emplace(m_machine, moment.item).item().steps;
    }
    while (m_run->item().next && m_run->item().steps < moment.steps)
        m_run->advance();
    return *m_run;
}

protocol::BreakPoint Debugger::place(const protocol::PlaceBreakPoint& request) {
    protocol::BreakPoint wanted = request.wanted;
    const Site* first = nullptr;
    for (const Site& site : m_machine.code().sites()) {
        if (site.stops && site.place.file == wanted.place.file && site.place >= wanted.place &&
            (!first || site.place < first->place))
            first = &site;
    }
    if (first == nullptr)
        throw player::BadRequest(
            fmt::format("this kernel runs no code at or after line {}. Choose an earlier line.",
                        wanted.place.line));
    wanted.place = first->place;
    if (wanted.condition.empty())
        return wanted;
    std::vector<Declared> visible;
    for (const Site& site : m_machine.code().sites()) {
        for (const Declared& variable : site.stops&& site.place == wanted.place
                                            ? variablesAt(site)
                                            : std::vector<Declared>()) {
            if (std::ranges::count(visible, variable.name, &Declared::name) == 0)
                visible.push_back(variable);
        }
    }
    Expression(wanted.condition).checkNames(visible);
    return wanted;
}

// A loop's counter is unset at the head of its `for`, and the condition simply does not hold yet.
std::optional<std::string> Debugger::meets(Group& group, const Item& item,
                                           const BreakPoints& points) {
    const auto point = item.atStatement() ? points.find(item.next->place) : points.end();
    if (point == points.end())
        return std::nullopt;
    try {
        return !point->second || point->second->holds(scopeOf(group, item, 0)) ? std::optional("")
                                                                               : std::nullopt;
    } catch (const player::BadRequest& error) {
        const std::string_view why = error.what();
        if (why.ends_with("uninitialised.") || why.starts_with("there is no variable"))
            return std::nullopt;
        return fmt::format("The condition cannot be told: {}", why);
    }
}

KernelStop Debugger::stopHere(const std::string& reason, const std::string& note) {
    const Item& item = m_run->item();
    KernelStop stop{{item.global, reason == "start" ? 0 : item.steps},
                    item.local,
                    m_run->group().id(),
                    item.next ? reason : "finished",
                    note};
    const Site* site = item.next;
    for (auto frame = item.frames.rbegin(); site != nullptr; site = frame++->call) {
        // Just after a call, the next instruction may belong to no line.
        stop.stack.push_back(
            {Code::functionOf(*site), site->place.line != 0 ? site->place : frame->lastLine});
    }
    return stop;
}

KernelStop Debugger::startOf(const Index3& item, const std::string& note) {
    seek({item});
    return stopHere("start", note);
}

KernelStop Debugger::run(Move kind, const BreakPoints& points, bool fromStart) {
    Group& group = m_run->group();
    const Item& item = m_run->item();
    const std::size_t depth = item.frames.size();
    if (const auto note =
            fromStart && kind == Move::Continue ? meets(group, item, points) : std::nullopt)
        return stopHere("breakpoint", *note);
    for (const std::uint64_t start = group.steps(); item.next;) {
        m_run->advance();
        if (const auto note = meets(group, item, points))
            return stopHere("breakpoint", *note);
        const bool stepped =
            kind == Move::Into || (kind == Move::Over && item.frames.size() <= depth);
        if ((stepped && item.atStatement()) || (kind == Move::Out && item.frames.size() < depth))
            break;
        if (group.steps() - start > stepsInMove && item.next && item.next->stops)
            return stopHere("paused", "It has run for long. Go on, if its loop is not endless.");
    }
    return stopHere("step");
}

// Whole groups are run to find the next item that meets a break point, which is then run alone.
KernelStop Debugger::search(const BreakPoints& points, bool fromStart) {
    if (points.empty())
        throw player::BadRequest("there is no break point to search for. Set one first.");
    const protocol::KernelMoment origin{m_run->item().global, m_run->item().steps};
    std::size_t firstItem = m_run->item().position + 1;
    std::uint64_t position = positionIn(m_machine.groupCounts(), m_run->group().id());
    if (KernelStop stop = run(Move::Continue, points, fromStart); stop.reason != "finished")
        return stop;
    for (std::uint64_t steps = 0; position < m_machine.groupCounts().product();
         ++position, firstItem = 0) {
        std::map<std::size_t, Index3> candidates;
        m_run.reset();
        if (steps == 0)
            m_machine.reset();
        {
            Definedness definedness(m_machine, nullptr);
            Group group(m_machine, definedness, m_machine.groupAt(position));
            if (steps > stepsInMove)
                candidates[0] = group.items()[0].global;
            for (bool going = candidates.empty(); going;
                 going = group.steps() <= stepsInMove && group.passBarrier()) {
                for (Item& item : group.items()) {
                    for (; item.ready() && group.steps() <= stepsInMove; group.step(item)) {
                        if (item.position >= firstItem && meets(group, item, points))
                            candidates[item.position] = item.global;
                    }
                }
            }
            // Too long to run whole: its items are tried one by one, a move at a time.
            if (group.steps() > stepsInMove && firstItem < group.items().size())
                candidates = {{0, group.items()[firstItem].global}};
            steps += group.steps() + 1;
        }
        for (const auto& [index, item] : candidates) {
            seek({item});
            if (steps > stepsInMove)
                return startOf(
                    item,
                    "No work-item before this one meets a break point. Search again to go on.");
            if (KernelStop stop = run(Move::Continue, points, true); stop.reason != "finished")
                return stop;
        }
    }
    seek(origin);
    return stopHere(fromStart ? "start" : "step", "No later work-item meets a break point.");
}

KernelStop Debugger::switchTo(const Index3& item) {
    const std::uint64_t place = m_run->item().whereabouts();
    const std::uint64_t visits = m_run->earlierVisits();
    ItemRun& other = seek({item});
    while (other.item().next && other.group().steps() < 10 * stepsInMove &&
           (other.item().whereabouts() != place || other.earlierVisits() != visits))
        other.advance();
    if (other.item().whereabouts() != place)
        return startOf(item,
                       "This work-item does not come to that place so often, and is at its start.");
    return stopHere("step");
}

KernelStop Debugger::move(const protocol::MoveInKernel& request) {
    const protocol::KernelMoment from =
        request.from.value_or(protocol::KernelMoment{m_machine.info().offset});
    const bool fromStart = from.steps == 0;
    if (request.kind == Move::Switch && fromStart)
        return startOf(request.item);
    seek(from);
    BreakPoints points;
    for (const protocol::BreakPoint& point : request.breakPoints)
        points[point.place] =
            point.condition.empty() ? std::nullopt : std::optional(Expression(point.condition));
    switch (request.kind) {
    case Move::Stay:
        return stopHere(fromStart ? "start" : "step");
    case Move::Switch:
        return m_run->item().next ? switchTo(request.item) : startOf(request.item);
    case Move::Search:
        return search(points, fromStart);
    default:
        return run(request.kind, points, fromStart);
    }
}

} // namespace stillframe::cl
