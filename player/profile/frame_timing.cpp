#include "player/profile/frame_timing.h"

#include "player/player_loop.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace stillframe::player {
namespace {

using protocol::CallCost;
using Role = FrameStep::Role;

// Waiting for a smaller transfer would take longer than the transfer.
constexpr std::uint64_t leastBytesByItself = 64 << 10;

class Stopwatch {
public:
    // The milliseconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(m_last, now)).count();
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

bool isListedByItself(const FrameStep& step) {
    switch (step.kind) {
    case CallCost::Kind::ReadBack:
    case CallCost::Kind::Mipmaps:
    case CallCost::Kind::Compile:
        return true;
    case CallCost::Kind::Upload:
    case CallCost::Kind::Copy:
        return step.bytes.value_or(leastBytesByItself) >= leastBytesByItself;
    default:
        return step.bytes.value_or(0) >= leastBytesByItself;
    }
}

// A driver keeps what it has compiled, so no timed run compiles as the program had to.
bool takesProgramsTime(const FrameStep& step) {
    return step.role == Role::Unrepeatable ||
           (step.kind == CallCost::Kind::Compile && step.inProgram);
}

double countedTime(const FrameStep& step, double measured) {
    return takesProgramsTime(step) ? std::max(measured, step.inProgram.value_or(0)) : measured;
}

void insertRun(protocol::Times& times, double run) {
    times.runs.insert(std::ranges::upper_bound(times.runs, run), run);
}

class FrameTimer {
public:
    FrameTimer(TimedFrame& frame, const protocol::Profile& request, bool timesDraws,
               protocol::CounterTable& table, CallSpan span)
        : m_frame(frame), m_request(request), m_timesDraws(timesDraws), m_table(table),
          m_span(span), m_steps(frame.listSteps()) {
        for (FrameStep& step : m_steps) {
            if (step.role == Role::Draw)
                m_draws.push_back(&step);
            else if (span.holds(step) &&
                     (step.kind == CallCost::Kind::ReadBack || takesProgramsTime(step)))
                m_stops.push_back(&step);
            m_end = span.holds(step) ? step.end : m_end;
        }
    }

    void measure() {
        // The first run compiles shaders and checks each call, so it does not count.
        if (m_request.wholeFrame || m_request.otherCalls)
            runWhole();
        else
            m_frame.warmUp(m_draws.at(m_request.lastDraw - 1)->end);
        if (m_request.wholeFrame)
            repeat("Timing the whole frame", &FrameTimer::timeWhole);
        if (m_request.otherCalls) {
            planCalls();
            repeat("Timing each call", &FrameTimer::timeCalls);
            std::ranges::stable_sort(m_costs, std::greater(),
                                     [](const CallCost& cost) { return cost.times.median(); });
            m_table.otherCalls = std::move(m_costs);
        } else if (m_timesDraws) {
            repeat("Timing the draws", &FrameTimer::timeDraws);
        }
        if (m_request.wholeFrame || m_request.otherCalls)
            mentionUnrepeatable();
    }

private:
    struct Planned {
        FrameStep* step;
        std::optional<std::size_t> cost; // empty for a draw that has a row
        bool isolated;                   // nothing else is in flight, before or after
    };

    void repeat(const char* activity, void (FrameTimer::*once)()) {
        for (std::uint32_t run = 0; run < m_request.repeats; ++run) {
            reportProgress(activity, run, m_request.repeats);
            m_frame.restart();
            (this->*once)();
        }
    }

    void mentionUnrepeatable() {
        const auto first = std::ranges::find_if(m_steps, [&](const FrameStep& step) {
            return m_span.holds(step) && takesProgramsTime(step);
        });
        if (first != m_steps.end())
            m_table.warnings.push_back(
                "A replay cannot repeat the work of some calls, such as " +
                std::string(first->name) +
                ". They count with at least the time that they took the program.");
    }

    void run(FrameStep& step) {
        if (step.kind == CallCost::Kind::ReadBack && step.role == Role::Call &&
            !m_frame.readBack(step))
            step.role = Role::Unrepeatable;
        m_frame.runTo(step.end);
    }

    // Returns the time that counts beyond what it takes.
    double runWhole() {
        double more = 0;
        for (FrameStep* step : m_stops) {
            m_frame.runTo(step->begin);
            Stopwatch watch;
            run(*step);
            const double time = watch.lap();
            more += countedTime(*step, time) - time;
        }
        if (m_end != 0)
            m_frame.runTo(m_end);
        return more;
    }

    void timeWhole() {
        if (m_span.begin != 0)
            m_frame.runTo(m_span.begin);
        m_frame.awaitIdle();
        Stopwatch watch;
        const double more = runWhole();
        m_frame.awaitIdle();
        insertRun(m_table.frameTime, watch.lap() + more);
    }

    void timeDraws() {
        for (protocol::CounterRow& row : m_table.rows) {
            const FrameStep& draw = *m_draws.at(row.draw - 1);
            m_frame.runTo(draw.begin);
            m_frame.awaitIdle();
            Stopwatch watch;
            m_frame.runTo(draw.end);
            m_frame.awaitIdle();
            insertRun(row.times, watch.lap());
        }
    }

    void planCalls() {
        std::map<std::uint32_t, std::vector<std::uint32_t>> openGroups; // by context
        std::uint32_t groups = 0;
        std::size_t drawsDone = 0;
        const auto drawsUpTo = [&](std::size_t position) {
            return std::size_t(std::ranges::lower_bound(m_draws, position, {}, &FrameStep::begin) -
                               m_draws.begin());
        };
        const std::size_t lastDraw = drawsUpTo(m_span.end);
        const std::size_t spanDraws = lastDraw - drawsUpTo(m_span.begin);
        for (FrameStep& step : m_steps) {
            std::vector<std::uint32_t>& open = openGroups[step.context];
            const auto draw = std::uint32_t(std::min(drawsDone + 1, lastDraw));
            drawsDone += step.role == Role::Draw ? 1 : 0;
            if (step.role == Role::MarkerBegin) {
                open.push_back(++groups);
            } else if (step.role == Role::MarkerEnd) {
                open.resize(std::max<std::size_t>(open.size(), 1) - 1);
            } else if (m_span.holds(step) && (spanDraws == 0 || (draw >= m_request.firstDraw &&
                                                                 draw <= m_request.lastDraw))) {
                plan(step, draw, open.empty() ? 0 : open.back());
            }
        }
    }

    void plan(FrameStep& step, std::uint32_t draw, std::uint32_t group) {
        if (step.role == Role::Draw && m_timesDraws)
            return m_plan.push_back({&step, std::nullopt, true});
        const CallCost::Kind kind = step.role == Role::Draw ? CallCost::Kind::Submit : step.kind;
        const bool byItself = step.role != Role::Draw && isListedByItself(step);
        const bool replayed = !takesProgramsTime(step);
        const std::size_t at =
            byItself ? m_costs.size()
                     : m_costOfName.try_emplace({step.name, kind}, m_costs.size()).first->second;
        if (at == m_costs.size())
            m_costs.push_back({.kind = kind,
                               .call = byItself ? m_frame.textOf(step) : std::string(step.name),
                               .byItself = byItself,
                               .line = step.line,
                               .draw = draw,
                               .group = group,
                               .replayed = replayed});
        CallCost& cost = m_costs[at];
        ++cost.count;
        if (step.inProgram)
            cost.inProgram = cost.inProgram.value_or(0) + *step.inProgram;
        m_plan.push_back({&step, at, replayed && (byItself || kind == CallCost::Kind::Wait)});
    }

    void timeCalls() {
        std::vector<double> times(m_costs.size());
        auto row = m_table.rows.begin();
        if (!m_plan.empty())
            m_frame.runTo(m_plan.front().step->begin);
        bool idle = false;
        double* inFlight = nullptr; // the last quick call that may have left the GPU some work
        m_frame.awaitIdle();
        Stopwatch watch;
        for (const auto& [step, cost, isolated] : m_plan) {
            if (isolated && !idle) {
                m_frame.awaitIdle();
                if (const double rest = watch.lap(); inFlight != nullptr)
                    *std::exchange(inFlight, nullptr) += rest;
            }
            run(*step);
            if ((idle = isolated))
                m_frame.awaitIdle();
            const double time = watch.lap();
            if (!cost) {
                insertRun((row++)->times, time);
                continue;
            }
            times[*cost] += countedTime(*step, time);
            // Where draws are in flight too, the wait is theirs, and their timer has counted it.
            if (!isolated && m_timesDraws && step->bytes && step->role == Role::Call)
                inFlight = &times[*cost];
        }
        m_frame.awaitIdle();
        if (inFlight != nullptr)
            *inFlight += watch.lap();
        for (std::size_t at = 0; at < times.size(); ++at)
            insertRun(m_costs[at].times, times[at]);
    }

    TimedFrame& m_frame;
    const protocol::Profile& m_request;
    bool m_timesDraws;
    protocol::CounterTable& m_table;
    CallSpan m_span;
    std::size_t m_end = 0; // of its last step
    std::vector<FrameStep> m_steps;
    std::vector<FrameStep*> m_draws;
    std::vector<FrameStep*> m_stops; // the calls that take more than running on
    std::vector<Planned> m_plan;
    std::vector<CallCost> m_costs;
    std::map<std::pair<std::string_view, CallCost::Kind>, std::size_t> m_costOfName;
};

} // namespace

void timeByWallClock(TimedFrame& frame, const protocol::Profile& request, bool timesDraws,
                     protocol::CounterTable& table, CallSpan span) {
    timesDraws = timesDraws && !table.rows.empty();
    if (timesDraws || request.wholeFrame || request.otherCalls)
        FrameTimer(frame, request, timesDraws, table, span).measure();
}

} // namespace stillframe::player
