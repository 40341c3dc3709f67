#include "wrappers/gl/backend/debug/variant_batch.h"

#include "wrappers/gl/backend/debug/no_clipping.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/profile/queries.h"
#include "wrappers/gl/backend/profile/trials.h"

#include <cmath>

namespace stillframe::gl {
namespace {

using player::Result;
using player::Test;
using player::Variant;
using Wanted = Variant::Wanted;

constexpr std::size_t mostUnread = 512;
constexpr std::size_t mostSums = 4; // each has four floats for each pixel

} // namespace

VariantBatch::~VariantBatch() {
    if (m_firstUnread == m_results.size())
        return;
    const ScopedContext owner(m_replayer.device(), m_context);
    for (const Query& query : m_queries)
        glDeleteQueries(1, &query.name);
    m_sums.clear();
    m_counter.reset();
}

std::size_t VariantBatch::add(const Variant& variant) {
    // A call's first replay notes what it changes, and would take our calls for the frame's.
    m_replayer.checkOnce();
    const std::uint32_t context = m_replayer.file().draw(variant.draw).context;
    if (context != m_context || m_results.size() >= m_firstUnread + mostUnread ||
        m_sums.size() >= mostSums)
        collect();
    m_context = context;
    m_replayer.seekBefore(variant.draw);
    Result& result = m_results.emplace_back();
    try {
        result = run(variant);
    } catch (const NoVariant& refusal) {
        result.whyNot = refusal.what();
    }
    return m_results.size() - 1;
}

Result VariantBatch::run(const Variant& variant) {
    const auto target = [&] { return targetOf(m_replayer, variant.draw, variant.target); };
    switch (variant.wanted) {
    case Wanted::AnySample:
        return countSamples(variant);
    case Wanted::OneFragment:
        return m_fragments.run(variant);
    case Wanted::FragmentCounts:
        if (variant.wireframe && m_replayer.device().features().es())
            return {"OpenGL ES has no polygon mode."};
        (m_counter ? *m_counter : m_counter.emplace()).add(m_replayer, variant);
        return {};
    case Wanted::PassingPixels:
        return {.marks = passingPixels(m_replayer, variant.draw, target(),
                                       variant.without.has(Test::Depth) ? Aspect::Stencil
                                                                        : Aspect::Depth)};
    case Wanted::OutputValues: {
        OutputSum sum;
        sum.add(m_replayer, variant.draw, target(), true);
        return {.values = sum.take(m_replayer)};
    }
    case Wanted::MayBeNotFinite: {
        const DrawTarget written = target();
        Sum& sum = m_sums[{written.output, written.size.width, written.size.height}];
        sum.values.add(m_replayer, variant.draw, written, false);
        sum.results.push_back(m_results.size() - 1);
        return {};
    }
    default:
        return runTrial(m_replayer, variant);
    }
}

Result VariantBatch::countSamples(const Variant& variant) {
    const Features& features = m_replayer.device().features();
    if (!features.since(15, 30))
        return {"its context has no occlusion queries."};
    if (variant.writes)
        m_queries.push_back({m_results.size() - 1,
                             inSampleQuery(features, [&] { m_replayer.seekAfter(variant.draw); }),
                             true});
    // A second run of vertices that store could cover other pixels.
    else if (!variant.without.has(Test::ViewClipping) || !mayWriteStorage(m_replayer, false))
        queryAgain(variant);
    return {};
}

void VariantBatch::queryAgain(const Variant& variant) {
    DrawProbe probe(m_replayer, variant.draw, DrawProbe::Changing::SwitchesAndMasks);
    if (!probe.usable())
        return;
    const Features& features = m_replayer.device().features();
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilMask(0);
    switchOff(features, variant.without);
    if (variant.pixel)
        scissorTo(*variant.pixel);
    std::optional<ScopedSwitch> plane;
    if (variant.plane)
        plane.emplace(GL_CLIP_DISTANCE0 + *variant.plane, false);
    std::optional<ScopedVariant> replaced;
    // Clip distances are switched off by another change of the program.
    const bool shared = variant.pixel && variant.without.has(Test::Discard) &&
                        variant.without.has(Test::Depth) && variant.without.has(Test::Coverage) &&
                        variant.without.has(Test::Alpha) && !mayUse(m_replayer, "Distance") &&
                        useFamilysProgram(m_replayer, replaced);
    const bool asAsked =
        shared || !variant.without.has(Test::Discard) || keepAllFragments(m_replayer, replaced);
    const GLuint name = inSampleQuery(features, [&] {
        probe.draw();
        if (!variant.without.has(Test::ViewClipping))
            return;
        // Both ways, since clipping moves the rounding of edges.
        const bool white = replaced.has_value() && !shared;
        if (white)
            replaced.reset();
        const ScopedNoClipping unclipped(
            m_replayer, white ? std::optional(whiteFragments(m_replayer)) : std::nullopt);
        probe.draw();
    });
    m_queries.push_back({m_results.size() - 1, name, asAsked});
}

void VariantBatch::collect() {
    if (!m_queries.empty() || !m_sums.empty() || m_counter) {
        const ScopedContext owner(m_replayer.device(), m_context);
        for (const Query& query : std::exchange(m_queries, {}))
            if (const auto samples = takeQuery(m_replayer.device().features(), query.name);
                samples != 0 || query.trustsZero)
                m_results[query.result].samples = samples;
        if (!m_sums.empty() || m_counter)
            leaveList(m_replayer);
        for (auto& [key, sum] : std::exchange(m_sums, {})) {
            const bool finite = std::ranges::all_of(sum.values.take(m_replayer),
                                                    [](float one) { return std::isfinite(one); });
            for (const std::size_t result : sum.results)
                m_results[result].samples = finite ? 0 : 1;
        }
        if (m_counter)
            m_results.back().marks = m_counter->take(m_replayer);
        m_counter.reset();
    }
    m_firstUnread = m_results.size();
}

std::vector<Result> VariantBatch::finish() {
    collect();
    m_firstUnread = 0;
    return std::exchange(m_results, {});
}

} // namespace stillframe::gl
