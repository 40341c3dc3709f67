#include "wrappers/gl/profile/profiler.h"

#include "wrappers/common/player_loop.h"

namespace stillframe::gl {
namespace {

constexpr std::uint32_t repeats = 5;
constexpr std::size_t drawsInABatch = 256;

struct Statistic {
    GLenum target;
    const char* name;
    const char* description;
    int version; // that has its stage
};

constexpr Statistic statistics[] = {
    {GL_VERTICES_SUBMITTED, "VerticesSubmitted", "Vertices that the draw sent in", 0},
    {GL_PRIMITIVES_SUBMITTED, "PrimitivesSubmitted", "Points, lines, triangles or patches sent in",
     0},
    {GL_VERTEX_SHADER_INVOCATIONS, "VSInvocations", "Runs of the vertex shader", 0},
    {GL_TESS_CONTROL_SHADER_PATCHES, "HSPatches",
     "Patches that the tessellation control shader took", 40},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, "DSInvocations",
     "Runs of the tessellation evaluation shader", 40},
    {GL_GEOMETRY_SHADER_INVOCATIONS, "GSInvocations", "Runs of the geometry shader", 32},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, "GSPrimitives",
     "Primitives that the geometry shader made", 32},
    {GL_CLIPPING_INPUT_PRIMITIVES, "ClipperInputPrimitives", "Primitives that reached clipping", 0},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, "ClipperOutputPrimitives", "Primitives that left clipping", 0},
    {GL_FRAGMENT_SHADER_INVOCATIONS, "PSInvocations",
     "Runs of the fragment shader, as the driver counts them: some count whole blocks of pixels",
     0},
    {GL_COMPUTE_SHADER_INVOCATIONS, "CSInvocations", "Runs of the compute shader", 43},
};

bool supports(const Features& features, GLenum target) {
    if (target == GL_TIME_ELAPSED)
        return hasTimer(features);
    if (target == GL_SAMPLES_PASSED)
        return features.since(15, never);
    const auto* statistic = std::ranges::find(statistics, target, &Statistic::target);
    return features.since(46, never, "GL_ARB_pipeline_statistics_query") &&
           features.version >= statistic->version;
}

// Results are fetched for many draws at once, since each fetch waits for the GPU.
class QueryBatch {
public:
    void begin(GLenum target, std::optional<double>& result) {
        GLuint name = 0;
        glGenQueries(1, &name);
        glBeginQuery(target, name);
        m_pending.emplace_back(name, &result);
    }

    void collect(const Features& features) {
        std::optional<ScopedBuffer> unbound;
        if (features.since(44, never, "GL_ARB_query_buffer_object"))
            unbound.emplace(GL_QUERY_BUFFER, 0);
        for (const auto& [name, result] : m_pending) {
            common::reportActivity("reading the counters");
            failed();
            const std::uint64_t value = readQuery(features, name);
            if (!failed())
                *result = double(value);
            glDeleteQueries(1, &name);
        }
        m_pending.clear();
    }

private:
    std::vector<std::pair<GLuint, std::optional<double>*>> m_pending;
};

} // namespace

Profiler::Profiler(Replayer& replayer) : m_replayer(replayer) {
    const auto add = [&](GLenum target, const char* name, const char* description) {
        m_counters.counters.push_back({name, description, "UInt64", "items", 1});
        m_targets.push_back(target);
    };
    const auto anySupports = [&](GLenum target) {
        return std::ranges::any_of(
            replayer.file().layout().contexts, [&](const ContextLayout& one) {
                return supports(replayer.device().featuresOf(one.id), target);
            });
    };
    m_counters = {{{"GPUTime", "How long the draw takes by itself", "Float64", "milliseconds", 0}},
                  replayer.device().driver()};
    m_targets = {GL_TIME_ELAPSED};
    if (anySupports(GL_SAMPLES_PASSED))
        add(GL_SAMPLES_PASSED, "SamplesPassed", "Samples that passed the depth and stencil tests");
    for (const Statistic& statistic : statistics)
        if (anySupports(statistic.target))
            add(statistic.target, statistic.name, statistic.description);
}

Profiler::Values Profiler::runQueries(const protocol::Profile& range,
                                      const std::vector<GLenum>& targets) {
    const CaptureFile& file = m_replayer.file();
    Values values(range.lastDraw + 1 - range.firstDraw, Values::value_type(targets.size()));
    QueryBatch batch;
    for (std::uint32_t draw = range.firstDraw; draw <= range.lastDraw; ++draw) {
        m_replayer.seekBefore(draw);
        const Features& features = m_replayer.device().features();
        std::vector<GLenum> running;
        for (std::size_t at = 0; at < targets.size() && !m_replayer.inList(); ++at)
            if (supports(features, targets[at]))
                batch.begin(running.emplace_back(targets[at]), values[draw - range.firstDraw][at]);
        m_replayer.seekAfter(draw);
        for (const GLenum target : running)
            glEndQuery(target);
        // A query belongs to its context.
        if (draw == range.lastDraw || draw % drawsInABatch == 0 ||
            file.draw(draw + 1).context != file.draw(draw).context)
            batch.collect(features);
    }
    return values;
}

std::vector<std::optional<double>> Profiler::timeOnce(const protocol::Profile& range) {
    std::vector<std::optional<double>> times;
    if (m_timer && m_timer->sound) {
        for (const auto& row : runQueries(range, {GL_TIME_ELAPSED}))
            times.push_back(row[0] ? std::optional(row[0].value_or(0) / 1e6) : std::nullopt);
        return times;
    }
    for (std::uint32_t draw = range.firstDraw; draw <= range.lastDraw; ++draw) {
        m_replayer.seekBefore(draw);
        times.emplace_back(wallMilliseconds([&] { m_replayer.seekAfter(draw); }));
    }
    return times;
}

std::vector<std::optional<double>> Profiler::medianTimes(const protocol::Profile& range) {
    // The first run compiles shaders and checks each call, so it does not count.
    m_replayer.seekAfter(range.lastDraw);
    std::vector<std::vector<std::optional<double>>> runs;
    while (runs.size() < repeats) {
        common::reportProgress("Timing the draws", runs.size(), repeats);
        runs.push_back(timeOnce(range));
    }
    std::vector<std::optional<double>> medians;
    for (std::size_t row = 0; row < runs[0].size(); ++row) {
        std::vector<std::optional<double>> times;
        std::ranges::transform(runs, std::back_inserter(times),
                               [&](const auto& run) { return run[row]; });
        std::ranges::sort(times);
        medians.push_back(times[repeats / 2]);
    }
    return medians;
}

protocol::CounterTable Profiler::profile(const protocol::Profile& request) {
    protocol::CounterTable table;
    std::vector<GLenum> targets;
    for (const std::uint32_t counter : request.counters) {
        if (counter >= m_targets.size())
            throw common::BadRequest("there is no such counter. FP/CounterInfo.xml lists them.");
        table.columns.push_back(m_counters.counters[counter]);
        if (counter != 0 && std::ranges::find(targets, m_targets[counter]) == targets.end())
            targets.push_back(m_targets[counter]);
    }
    if (request.lastDraw < request.firstDraw || request.firstDraw == 0)
        return table;
    m_replayer.file().draw(request.lastDraw);
    std::vector<std::optional<double>> times;
    if (std::ranges::find(request.counters, 0U) != request.counters.end()) {
        if (!m_timer)
            m_timer = checkTimer(m_replayer.device());
        table.timingMethod = m_timer->sound ? "TimerQuery" : "WallClock";
        table.timingReason = m_timer->reason;
        table.repeats = repeats;
        times = medianTimes(request);
    }
    common::reportProgress("Counting", 0, 1);
    const Values counts = targets.empty() ? Values() : runQueries(request, targets);
    bool whole = true;
    for (std::uint32_t row = 0; row <= request.lastDraw - request.firstDraw; ++row) {
        auto& values =
            table.rows.emplace_back(protocol::CounterRow{request.firstDraw + row}).values;
        for (const std::uint32_t counter : request.counters) {
            const auto column = std::ranges::find(targets, m_targets[counter]) - targets.begin();
            whole &=
                values.emplace_back(counter == 0 ? times[row] : counts[row][column]).has_value();
        }
    }
    if (!whole)
        table.warnings.emplace_back(
            "Some cells are empty: no query can be made while a display list "
            "is being compiled, or in a context that lacks the counter.");
    return table;
}

} // namespace stillframe::gl
