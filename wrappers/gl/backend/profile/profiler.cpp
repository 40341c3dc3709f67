#include "wrappers/gl/backend/profile/profiler.h"

#include "player/player_loop.h"
#include "protocol/data/counter_passes.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/profile/timed_replay.h"

namespace stillframe::gl {
namespace {

constexpr std::uint32_t gpuTime = 0; // its position
constexpr std::size_t drawsInABatch = 256;

// A name that is the same as an XML tag, in a CSV cell and in a URL, and unique in any letter case.
std::string safeName(std::string_view wanted, std::set<std::string>& taken) {
    std::string base;
    for (const unsigned char letter : wanted) {
        if (letter < 0x80 && std::isalnum(letter) != 0)
            base += char(letter);
        else if (!base.ends_with('_'))
            base += '_';
    }
    if (base.ends_with('_'))
        base.pop_back();
    for (int turn = 1;; ++turn) {
        std::string name = turn == 1 ? base : base + '_' + std::to_string(turn);
        std::string folded;
        for (const char letter : name)
            folded += char(std::tolower(letter));
        if (taken.insert(folded).second)
            return name;
    }
}

} // namespace

Profiler::Profiler(Replayer& replayer) : m_replayer(replayer) {
    Device& device = replayer.device();
    const std::vector<ContextLayout>& contexts = replayer.file().layout().contexts;
    m_counters.device = device.driver();
    std::vector<Features> features;
    features.reserve(contexts.size());
    for (const ContextLayout& context : contexts)
        features.push_back(device.featuresOf(context.id));
    std::set<std::string> names;
    addSource(queryCounters(features), names);
    for (const auto& [extension, open] :
         {std::pair(amdExtension, &amdCounters), std::pair(intelExtension, &intelCounters)}) {
        for (std::size_t at = 0; at < contexts.size(); ++at) {
            if (!features[at].has(extension))
                continue;
            const Place place = device.place();
            device.use({contexts[at].id});
            player::reportActivity("listing the driver's counters");
            addSource(open(), names);
            clearErrors();
            device.use(place);
            break;
        }
    }
}

void Profiler::addSource(const std::shared_ptr<CounterSource>& source,
                         std::set<std::string>& names) {
    const std::uint32_t firstPass = m_origins.empty() ? 0 : m_counters.counters.back().pass + 1;
    for (std::size_t at = 0; at < source->counters().size(); ++at) {
        protocol::Counter& counter = m_counters.counters.emplace_back(source->counters()[at]);
        counter.name = safeName(counter.name, names);
        counter.pass += firstPass;
        m_origins.push_back({source, at});
    }
}

const TimerVerdict& Profiler::timer() {
    return m_timer ? *m_timer : m_timer.emplace(checkTimer(m_replayer.device()));
}

// False if the driver refuses these counters together.
bool Profiler::countTogether(const protocol::Profile& range, const Positions& pass,
                             Columns& columns) {
    const CaptureFile& file = m_replayer.file();
    CounterSource& source = *m_origins[pass[0]].source;
    for (const std::uint32_t position : pass)
        columns[position].assign(range.lastDraw + 1 - range.firstDraw, std::nullopt);
    // Even if a replay fails, no result may be left to be written into columns that are gone.
    const ScopeExit collect([&] { source.collect(m_replayer.device().features()); });
    for (std::uint32_t draw = range.firstDraw; draw <= range.lastDraw; ++draw) {
        m_replayer.seekBefore(draw);
        const Features& features = m_replayer.device().features();
        const bool inList = m_replayer.inList();
        const bool transfer = clearsOrCopies(kindOf(callOf(file, draw)));
        std::vector<Cell> cells;
        for (const std::uint32_t position : pass) {
            const Cell cell{m_origins[position].counter,
                            &columns[position][draw - range.firstDraw]};
            if (inList || !source.worksIn(features, cell.counter))
                continue;
            // A driver that clears or copies with a draw of its own might count that one.
            if (transfer && position != gpuTime && !m_counters.counters[position].vendor)
                *cell.value = 0;
            else
                cells.push_back(cell);
        }
        if (!cells.empty()) {
            if (source.begin(cells)) {
                const ScopeExit end([&] { source.end(); });
                m_replayer.seekAfter(draw);
            } else if (cells.size() > 1) {
                return false;
            }
        }
        // A query belongs to its context.
        if (draw < range.lastDraw &&
            (draw % drawsInABatch == 0 || file.draw(draw + 1).context != file.draw(draw).context))
            source.collect(features);
    }
    return true;
}

void Profiler::count(const protocol::Profile& range, const Positions& pass, Columns& columns) {
    if (countTogether(range, pass, columns))
        return;
    // Nothing tells which counters exclude each other, but trying.
    const auto middle = pass.begin() + std::ssize(pass) / 2;
    count(range, {pass.begin(), middle}, columns);
    count(range, {middle, pass.end()}, columns);
}

void Profiler::timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table) {
    // The first run compiles shaders and checks each call, so it does not count.
    m_replayer.seekAfter(request.lastDraw);
    for (std::uint32_t run = 0; run < request.repeats; ++run) {
        player::reportProgress("Timing the draws", run, request.repeats);
        Columns columns;
        count(request, {gpuTime}, columns);
        const Column& times = columns[gpuTime];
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
    if (ofDraws) {
        table.timingMethod = timer().method();
        table.timingReason = timer().reason;
        table.repeats = request.repeats;
    }
    TimedReplay frame(m_replayer);
    player::timeByWallClock(frame, request, ofDraws && !timer().sound, table);
    if (ofDraws && timer().sound)
        timeDrawsByTimer(request, table);
}

protocol::CounterTable Profiler::profile(const protocol::Profile& request) {
    protocol::CounterTable table;
    for (const std::uint32_t position : request.counters) {
        if (position >= m_origins.size())
            throw player::BadRequest("there is no such counter. FP/CounterInfo.xml lists them.");
        table.columns.push_back(m_counters.counters[position]);
    }
    if (request.firstDraw != 0 && request.firstDraw <= request.lastDraw) {
        m_replayer.file().draw(request.lastDraw);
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
            player::reportProgress("Counting", pass, passes.size());
            count(request, passes[pass], columns);
        }
    }
    bool whole = true;
    for (const std::uint32_t position : request.counters)
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            whole &= table.rows[row].values.emplace_back(columns[position][row]).has_value();
    if (!whole)
        table.warnings.emplace_back(
            "Some cells are empty: the draw's context lacks the counter, a display list was being "
            "compiled, or the driver gave no result.");
    return table;
}

} // namespace stillframe::gl
