#include "player/profile/profiler.h"

#include "base/text.h"
#include "protocol/data/counter_passes.h"

#include <set>

namespace stillframe::player {
namespace {

constexpr std::uint32_t gpuTime = 0; // its position

// A name that is the same as an XML tag, in a CSV cell and in a URL, and unique in any letter case.
std::string safeName(std::string_view wanted, std::set<std::string>& taken) {
    std::string stem;
    for (const unsigned char letter : wanted) {
        if (letter < 0x80 && std::isalnum(letter) != 0)
            stem += char(letter);
        else if (!stem.ends_with('_'))
            stem += '_';
    }
    if (stem.ends_with('_'))
        stem.pop_back();
    for (int turn = 1;; ++turn) {
        std::string name = turn == 1 ? stem : stem + '_' + std::to_string(turn);
        if (taken.insert(base::lowerCase(name)).second)
            return name;
    }
}

} // namespace

Profiler::Profiler(Backend& backend)
    : m_backend(backend), m_counters{backend.counters(), backend.driver()} {
    std::set<std::string> names;
    for (protocol::Counter& counter : m_counters.counters)
        counter.name = safeName(counter.name, names);
}

void Profiler::count(const protocol::Profile& range, const Positions& pass, Columns& columns) {
    std::vector<CounterColumn> counted = m_backend.count(range.firstDraw, range.lastDraw, pass);
    if (counted.empty() && pass.size() > 1) {
        // Nothing tells which counters exclude each other, but trying.
        const auto middle = pass.begin() + std::ssize(pass) / 2;
        count(range, {pass.begin(), middle}, columns);
        return count(range, {middle, pass.end()}, columns);
    }
    counted.resize(pass.size(), CounterColumn(range.lastDraw + 1 - range.firstDraw));
    for (std::size_t at = 0; at < pass.size(); ++at) {
        CounterColumn& column = columns[pass[at]] = std::move(counted[at]);
        if (pass[at] == gpuTime || m_counters.counters[pass[at]].vendor)
            continue;
        // A driver that clears or copies with a draw of its own might count that one.
        for (DrawId draw = range.firstDraw; draw <= range.lastDraw; ++draw)
            if (auto& cell = column[draw - range.firstDraw];
                cell && clearsOrCopies(m_backend.draws()[draw].kind))
                cell = 0;
    }
}

void Profiler::timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table) {
    // The first run compiles shaders and checks each call, so it does not count.
    m_backend.timedFrame().warmUp(m_backend.draws()[request.lastDraw].end);
    for (std::uint32_t run = 0; run < request.repeats; ++run) {
        reportProgress("Timing the draws", run, request.repeats);
        Columns columns;
        count(request, {gpuTime}, columns);
        const CounterColumn& times = columns[gpuTime];
        for (std::size_t row = 0; row < times.size(); ++row)
            if (const std::optional<double> time = times[row])
                table.rows[row].times.runs.push_back(*time);
    }
    for (protocol::CounterRow& row : table.rows) {
        if (row.times.runs.size() < request.repeats)
            row.times = {};
        std::ranges::sort(row.times.runs);
    }
}

void Profiler::takeTimes(const protocol::Profile& request, protocol::CounterTable& table) {
    const bool ofDraws = !table.rows.empty() && std::ranges::count(request.counters, gpuTime) != 0;
    TimerVerdict verdict;
    if (ofDraws) {
        // Checking the timer takes as long as waiting for so many draws.
        constexpr std::size_t fewDraws = 500;
        verdict =
            request.quick && !m_timer && table.rows.size() <= fewDraws
                ? TimerVerdict{false, std::string("The driver's timer is yet to be checked, ") +
                                          byWallClock}
                : timer();
        table.timingMethod = verdict.method();
        table.timingReason = verdict.reason;
        table.repeats = request.repeats;
    }
    CallSpan span;
    if (request.frame != 0) {
        const Frame& frame = m_backend.draws().frames[m_backend.draws().findFrame(request.frame)];
        span = {frame.begin, frame.end};
    }
    timeByWallClock(m_backend.timedFrame(), request, ofDraws && !verdict.sound, table, span);
    if (verdict.sound)
        timeDrawsByTimer(request, table);
}

protocol::CounterTable Profiler::profile(const protocol::Profile& request) {
    protocol::CounterTable table;
    for (const std::uint32_t position : request.counters) {
        if (position >= m_counters.counters.size())
            throw BadRequest("there is no such counter. FP/CounterInfo.xml lists them.");
        table.columns.push_back(m_counters.counters[position]);
    }
    if (request.firstDraw != 0 && request.firstDraw <= request.lastDraw) {
        m_backend.draws()[request.lastDraw]; // refuses a bad number
        for (std::uint32_t draw = request.firstDraw; draw <= request.lastDraw; ++draw)
            table.rows.push_back({draw});
    }
    takeTimes(request, table);
    if (table.rows.empty())
        return table;

    Columns columns;
    const std::vector<Positions> passes = planPasses(m_counters.counters, request.counters);
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        if (passes[pass][0] == gpuTime) {
            for (const protocol::CounterRow& row : table.rows)
                columns[gpuTime].push_back(row.times.empty() ? std::nullopt
                                                             : std::optional(row.times.median()));
        } else {
            reportProgress("Counting", pass, passes.size());
            count(request, passes[pass], columns);
        }
    }
    bool whole = true;
    for (const std::uint32_t position : request.counters)
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            whole &= table.rows[row].values.emplace_back(columns[position][row]).has_value();
    if (!whole)
        table.warnings.emplace_back(
            "Some cells are empty: the draw's context lacks the counter, nothing may be run "
            "beside the draw, or the driver gave no result.");
    return table;
}

} // namespace stillframe::player
