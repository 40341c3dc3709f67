// The counters that OpenGL's own queries give.
#include "player/player_loop.h"
#include "player/profile/portable_counters.h"
#include "wrappers/gl/backend/profile/counter_source.h"
#include "wrappers/gl/backend/profile/queries.h"

namespace stillframe::gl {
namespace {

using player::Portable;

struct Query {
    GLenum target;
    Portable counter;
    int version = 0; // for a pipeline statistic, the one that has its stage
};

constexpr Query queries[] = {
    {GL_TIME_ELAPSED, Portable::GpuTime},
    {GL_SAMPLES_PASSED, Portable::SamplesPassed},
    {GL_VERTICES_SUBMITTED, Portable::VerticesSubmitted},
    {GL_PRIMITIVES_SUBMITTED, Portable::PrimitivesSubmitted},
    {GL_VERTEX_SHADER_INVOCATIONS, Portable::VsInvocations},
    {GL_TESS_CONTROL_SHADER_PATCHES, Portable::HsPatches, 40},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, Portable::DsInvocations, 40},
    {GL_GEOMETRY_SHADER_INVOCATIONS, Portable::GsInvocations, 32},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, Portable::GsPrimitives, 32},
    {GL_CLIPPING_INPUT_PRIMITIVES, Portable::ClipperInputPrimitives},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, Portable::ClipperOutputPrimitives},
    {GL_FRAGMENT_SHADER_INVOCATIONS, Portable::PsInvocations},
    {GL_COMPUTE_SHADER_INVOCATIONS, Portable::CsInvocations, 43},
    {GL_ANY_SAMPLES_PASSED, Portable::AnySamplesPassed},
    {GL_PRIMITIVES_GENERATED, Portable::PrimitivesGenerated},
};

bool supports(const Features& features, const Query& query) {
    const bool statistics = features.since(46, never, "GL_ARB_pipeline_statistics_query");
    switch (query.target) {
    case GL_TIME_ELAPSED:
        return hasTimer(features);
    case GL_SAMPLES_PASSED:
        return features.since(15, never);
    // These two stand in where nothing better can be had.
    case GL_ANY_SAMPLES_PASSED:
        return features.since(never, 30);
    case GL_PRIMITIVES_GENERATED:
        return features.since(30, 32) && !statistics;
    default:
        return statistics && features.version >= query.version;
    }
}

// Results are fetched for many draws at once, since each fetch waits for the GPU.
class QueryCounters : public CounterSource {
public:
    explicit QueryCounters(const std::vector<Features>& contexts) {
        for (const Query& query : queries) {
            const auto supported = [&](const Features& one) { return supports(one, query); };
            // With no timer there is still the wall clock.
            if (query.target != GL_TIME_ELAPSED && std::ranges::none_of(contexts, supported))
                continue;
            offer(portableCounter(query.counter));
            m_queries.push_back(&query);
        }
    }

    bool worksIn(const Features& features, std::size_t counter) const override {
        return supports(features, *m_queries[counter]);
    }

    bool begin(const std::vector<Cell>& cells) override {
        for (const Cell& cell : cells) {
            const GLenum target = m_running.emplace_back(m_queries[cell.counter]->target);
            Pending& pending = m_pending.emplace_back(Pending{0, target, cell.value});
            glGenQueries(1, &pending.name);
            glBeginQuery(target, pending.name);
        }
        return true;
    }

    void end() override {
        for (const GLenum target : std::exchange(m_running, {}))
            glEndQuery(target);
    }

    void collect(const Features& features) override {
        const std::vector<Pending> batch = std::exchange(m_pending, {});
        for (const Pending& pending : batch) {
            player::reportActivity("reading the counters");
            if (const auto value = takeQuery(features, pending.name))
                *pending.value = double(*value) / (pending.target == GL_TIME_ELAPSED ? 1e6 : 1);
        }
        if (timerWasDisturbed(features))
            for (const Pending& pending : batch)
                if (pending.target == GL_TIME_ELAPSED)
                    pending.value->reset();
    }

private:
    struct Pending {
        GLuint name;
        GLenum target;
        std::optional<double>* value;
    };

    std::vector<const Query*> m_queries; // of each counter
    std::vector<GLenum> m_running;
    std::vector<Pending> m_pending;
};

} // namespace

std::unique_ptr<CounterSource> queryCounters(const std::vector<Features>& contexts) {
    return std::make_unique<QueryCounters>(contexts);
}

} // namespace stillframe::gl
