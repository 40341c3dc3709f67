#include "wrappers/d3d/backend/profile/profiler.h"

#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/profile/timed_replay.h"
#include "wrappers/d3d/replay/devices.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr std::size_t firstStatistic = 2;
constexpr std::pair<const char*, const char*> statisticNames[] = {
    {"VerticesSubmitted", "Vertices that the draw sent in"},
    {"PrimitivesSubmitted", "Points, lines, triangles or patches sent in"},
    {"VSInvocations", "Runs of the vertex shader"},
    {"GSInvocations", "Runs of the geometry shader"},
    {"GSPrimitives", "Primitives that the geometry shader made"},
    {"ClipperInputPrimitives", "Primitives that reached clipping"},
    {"ClipperOutputPrimitives", "Primitives that left clipping"},
    {"PSInvocations",
     "Runs of the pixel shader, as the driver counts them: some count whole blocks of pixels"},
    {"HSPatches", "Patches that the hull shader took"},
    {"DSInvocations", "Runs of the domain shader"},
    {"CSInvocations", "Runs of the compute shader"}};

void addRun(protocol::Times& times, std::optional<double> run) {
    if (run)
        times.runs.insert(std::ranges::upper_bound(times.runs, *run), *run);
}

} // namespace

Profiler::Profiler(Replayer& replayer) : m_replayer(replayer) {
    m_counters = {{{"GPUTime", "How long the draw takes by itself", "Float64", "milliseconds", 0},
                   {"SamplesPassed", "Samples that passed the depth and stencil tests", "UInt64",
                    "items", 1}},
                  replayer.driver()};
    if (countStatistics(replayer.deviceOf(0), [] {}))
        for (const auto& [name, description] : statisticNames)
            m_counters.counters.push_back({name, description, "UInt64", "items", 1});
}

// The test is the frame's first draw, repeated until it takes long enough to be timed both ways.
Profiler::Timing Profiler::checkTimer() {
    constexpr double longEnough = 4;
    const std::string instead = "so each draw is timed by the wall clock between two waits for the "
                                "device, which includes the work of Direct3D on the CPU.";
    // On a busy machine they can pass the check below by chance.
    if (openGlRenderer().starts_with("llvmpipe"))
        return {false, "llvmpipe's timer queries miss much of a draw's work, " + instead};
    std::uint32_t draw = 1;
    while (draw < m_replayer.file().drawCount() && !m_replayer.rasterizes(draw))
        ++draw;
    if (!m_replayer.runs(draw))
        return {false, "The frame has no draw to check the driver's timer with, " + instead};
    IUnknown* device = m_replayer.deviceOf(draw);
    m_replayer.seekBefore(draw);
    m_replayer.invalidate();
    std::optional<double> timer;
    double wall = 0;
    // The first runs compile the shaders.
    for (int times = 1; times <= 1 << 16 && (wall < longEnough || times <= 4); times *= 2) {
        wall = wallMilliseconds(device, [&] {
            timer = timerMilliseconds(device, [&] {
                for (int turn = 0; turn < times; ++turn)
                    m_replayer.executor().run(m_replayer.file().draw(draw));
            });
        });
    }
    if (!timer)
        return {false, "The driver has no steady timer, " + instead};
    const bool sound = *timer > 0.7 * wall && *timer < 1.1 * wall;
    return {sound, concat("The driver's timer read ", std::round(*timer * 100) / 100,
                          " ms for test draws that took ", std::round(wall * 100) / 100, " ms, ",
                          sound ? "so its timer queries are used." : instead)};
}

const Profiler::Timing& Profiler::timing() {
    return m_timing ? *m_timing : m_timing.emplace(checkTimer());
}

std::optional<double> Profiler::time(std::uint32_t draw, const Work& work) {
    IUnknown* device = m_replayer.deviceOf(draw);
    return timing().byTimer ? timerMilliseconds(device, work) : wallMilliseconds(device, work);
}

void Profiler::timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table) {
    // The first run compiles shaders, so it does not count.
    m_replayer.seekAfter(request.lastDraw);
    for (std::uint32_t run = 0; run < request.repeats; ++run) {
        player::reportProgress("Timing the draws", run, request.repeats);
        for (protocol::CounterRow& row : table.rows) {
            m_replayer.seekBefore(row.draw);
            addRun(row.times, time(row.draw, [&] { m_replayer.seekAfter(row.draw); }));
        }
    }
    for (protocol::CounterRow& row : table.rows)
        if (row.times.runs.size() < request.repeats)
            row.times = {};
}

void Profiler::takeTimes(const protocol::Profile& request, protocol::CounterTable& table) {
    const bool ofDraws = !table.rows.empty() && std::ranges::count(request.counters, 0U) != 0;
    if (ofDraws) {
        table.timingMethod = timing().method();
        table.timingReason = timing().reason;
        table.repeats = request.repeats;
    }
    TimedReplay frame(m_replayer);
    player::timeByWallClock(frame, request, ofDraws && !timing().byTimer, table);
    if (ofDraws && timing().byTimer)
        timeDrawsByTimer(request, table);
}

std::vector<std::optional<double>> Profiler::count(std::uint32_t draw) {
    std::vector<std::optional<double>> values(m_counters.counters.size());
    // A driver that clears or copies with a draw of its own might count that one.
    if (m_replayer.file().draw(draw).method->action >= Action::Clear) {
        std::fill(values.begin() + 1, values.end(), 0);
        return values;
    }
    IUnknown* device = m_replayer.deviceOf(draw);
    m_replayer.seekBefore(draw);
    const auto statistics = countStatistics(
        device, [&] { values[1] = countSamples(device, [&] { m_replayer.seekAfter(draw); }); });
    for (std::size_t at = firstStatistic; statistics && at < values.size(); ++at)
        values[at] = statistics->at(at - firstStatistic);
    return values;
}

protocol::CounterTable Profiler::profile(const protocol::Profile& request) {
    protocol::CounterTable table;
    for (const std::uint32_t position : request.counters) {
        if (position >= m_counters.counters.size())
            throw player::BadRequest("there is no such counter. FP/CounterInfo.xml lists them.");
        table.columns.push_back(m_counters.counters[position]);
    }
    if (request.firstDraw != 0 && request.firstDraw <= request.lastDraw) {
        m_replayer.file().positionOf(request.lastDraw);
        for (std::uint32_t draw = request.firstDraw; draw <= request.lastDraw; ++draw)
            table.rows.push_back({draw});
    }
    takeTimes(request, table);
    const auto timed = std::ranges::count(request.counters, 0U);
    bool whole = true;
    for (protocol::CounterRow& row : table.rows) {
        std::vector<std::optional<double>> values(1);
        if (timed < std::ssize(request.counters))
            values = count(row.draw);
        if (!row.times.empty())
            values[0] = row.times.median();
        for (const std::uint32_t position : request.counters)
            whole &= row.values.emplace_back(values[position]).has_value();
    }
    if (!whole)
        table.warnings.emplace_back("Some cells are empty: the driver gave no result.");
    return table;
}

protocol::Bounds Profiler::bounds(const protocol::GetBounds& request) {
    const std::uint32_t draw = request.draw;
    m_replayer.file().positionOf(draw);
    protocol::Bounds bounds{.hasGeometry = m_replayer.rasterizes(draw),
                            .timingMethod = timing().method(),
                            .timingReason = timing().reason};
    bounds.tinyTextures.whyNot =
        "Direct3D's player does not replace textures, so their cost counts "
        "as the shader's.";
    Probe unchanged = Probe::upTo(Step::Depth);
    unchanged.writes = true;
    Probe trivial = unchanged;
    trivial.keeps(Step::Shader) = false;
    Probe onePixel = unchanged;
    onePixel.pixel = POINT{};
    const auto run = [&](const Probe& probe, const Measure& measure) {
        if (bounds.hasGeometry)
            return runProbe(m_replayer, draw, probe, measure);
        m_replayer.seekBefore(draw);
        measure([&] { m_replayer.seekAfter(draw); });
    };
    for (std::uint32_t turn = 0; turn <= request.repeats; ++turn) {
        player::reportProgress("Timing the trials", turn, request.repeats);
        for (const auto& pair :
             {std::pair(&bounds.unchanged, &unchanged), std::pair(&bounds.trivialShader, &trivial),
              std::pair(&bounds.onePixel, &onePixel)}) {
            protocol::Trial& trial = *pair.first;
            if (!bounds.hasGeometry && &trial != &bounds.unchanged) {
                trial.whyNot = "The draw takes no vertices.";
                continue;
            }
            // The first run compiles shaders, so it only counts samples.
            run(*pair.second, [&](const Work& work) {
                if (turn > 0)
                    addRun(trial.times, time(draw, work));
                else if (bounds.hasGeometry)
                    trial.samplesPassed = countSamples(m_replayer.deviceOf(draw), work);
                else
                    work();
            });
        }
    }
    return bounds;
}

} // namespace stillframe::d3d
