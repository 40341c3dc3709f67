#include "wrappers/vk/backend/debug/variant_runs.h"

#include "wrappers/vk/backend/debug/fragment_records.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::Variant;
using Wanted = Variant::Wanted;

DrawState stateOf(View& view, const Variant& variant) {
    Prober& prober = view.prober();
    DrawState state = view.state();
    prober.require(state);
    if (!variant.writes)
        prober.silence(state);
    for (const auto& [id, stage] : state.stages)
        if (variant.tinyTextures)
            prober.edit(state, id, "tiny", spirv::shrinkTextures);
    if (state.pass == nullptr)
        return state;
    prober.switchOff(state, variant.without);
    if (variant.shader != Variant::Shader::Own || !state.stage(StageId::PS))
        Prober::useWhite(state);
    if (variant.pixel)
        Prober::keepTo(state, *variant.pixel, true);
    if (variant.wireframe && view.replay().gpu().features.fillModeNonSolid == VK_FALSE)
        throw NoProbe("This driver draws no wireframes.");
    if (variant.wireframe)
        state.fixed.raster.polygonMode = VK_POLYGON_MODE_LINE;
    return state;
}

spirv::Grid gridOf(player::Size size) {
    return {std::uint32_t(size.width), std::uint32_t(size.height)};
}

} // namespace

bool testEarly(Prober& prober, DrawState& state) {
    if (state.stages.at(StageId::PS)->uses().setsDepth)
        return false;
    prober.edit(state, StageId::PS, "early",
                [](auto& editor) { editor.setMode(spv::ExecutionModeEarlyFragmentTests, true); });
    return true;
}

void VariantRuns::draw(View& view, const Variant& variant, const Prober::Steps& steps) {
    Replayer& replayer = view.replay();
    if (variant.writes && !variant.changesDraw() && !view.state().isChanged) {
        replayer.prepare();
        if (steps.before)
            steps.before(replayer.stream().resume());
        replayer.runTo(m_backend.draws()[variant.draw].end, false);
        if (steps.after)
            steps.after(replayer.work().commands());
        return;
    }
    DrawState state = stateOf(view, variant);
    if (variant.wanted == Wanted::MayBeNotFinite)
        view.prober().edit(state, StageId::PS, fmt::format("finite {}", variant.target.output),
                           [&](auto& editor) {
                               editor.setMode(spv::ExecutionModeEarlyFragmentTests, false);
                               discardFinite(editor, variant.target.output);
                           });
    view.prober().draw(state, steps);
    if (variant.writes && variant.changesDraw())
        replayer.invalidate();
    else if (variant.writes)
        replayer.pass();
}

void VariantRuns::countSamples(View& view, const Variant& variant) {
    if (m_backend.draws()[variant.draw].kind != player::DrawKind::Geometry) {
        if (variant.changesDraw())
            view.prober().require(view.state());
        return;
    }
    const Gpu& gpu = view.replay().gpu();
    const auto count = std::uint32_t(std::max(std::popcount(view.state().viewMask()), 1));
    const auto taken = view.prober().takeQueries(VK_QUERY_TYPE_OCCLUSION, count);
    const bool precise =
        variant.wanted == Wanted::Samples && gpu.features.occlusionQueryPrecise != VK_FALSE;
    draw(view, variant,
         {[&](VkCommandBuffer commands) {
              gpu.call.CmdBeginQuery(commands, taken.first->pool, taken.second,
                                     precise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
          },
          [&](VkCommandBuffer commands) {
              gpu.call.CmdEndQuery(commands, taken.first->pool, taken.second);
          }});
    if (precise || variant.wanted != Wanted::Samples)
        m_pending.push_back({m_results.size() - 1, taken.first, taken.second, count});
}

void VariantRuns::time(View& view, const Variant& variant) {
    Replayer& replayer = view.replay();
    const bool byTimer = variant.wanted == Wanted::TimerTime;
    if (variant.changesDraw()) // or else it would be compiled while the clock runs
        view.prober().pipelines().of(stateOf(view, variant));
    const auto [stamps, first] =
        view.prober().takeQueries(VK_QUERY_TYPE_TIMESTAMP, byTimer ? 2 : 0);
    replayer.prepare();
    replayer.settle();
    const auto start = std::chrono::steady_clock::now();
    if (byTimer)
        stamps->stamp(replayer.work().commands(), first);
    draw(view, variant, {});
    replayer.stream().cut();
    if (byTimer)
        stamps->stamp(replayer.work().commands(), first + 1);
    replayer.settle();
    const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
    m_results.back().milliseconds = byTimer ? stamps->milliseconds(first) : wall.count();
}

void VariantRuns::readCounts() {
    if (!m_counting)
        return;
    const auto [result, size] = *std::exchange(m_counting, std::nullopt);
    for (const std::uint32_t count : m_backend.prober().readRecords(0, size.area()))
        m_results[result].marks.push_back(std::min(count, 255U));
}

void VariantRuns::countFragments(View& view, const Variant& variant) {
    Prober& prober = view.prober();
    const player::Size size = view.target(variant.target).size;
    if (m_counting && (m_counting->second != size || variant.wanted != Wanted::FragmentCounts))
        readCounts();
    if (!m_counting)
        prober.clearRecords(size.area());
    DrawState state = stateOf(view, variant);
    if (variant.wanted == Wanted::PassingPixels && !testEarly(prober, state))
        throw NoProbe("The draw's shader sets the depth, so its tests cannot be shown over the "
                      "picture. Ask FD/PixelHistory.xml about a pixel.");
    // Or else it might count once for each sample.
    state.fixed.multisample.sampleShadingEnable = VK_FALSE;
    prober.probe(state, StageId::PS, fmt::format("counts {} {}", size.width, size.height),
                 [&](auto& editor) { spirv::countFragments(editor, gridOf(size)); });
    prober.draw(state);
    m_counting = {m_results.size() - 1, size};
}

void VariantRuns::findValues(View& view, const Variant& variant) {
    Prober& prober = view.prober();
    const player::Size size = view.target(variant.target).size;
    const VkColorComponentFlags written = view.state().channelsWritten(variant.target.output);
    prober.clearRecords(4 * size.area());
    DrawState state = stateOf(view, variant);
    if (!testEarly(prober, state))
        prober.switchOff(state, player::targetTests);
    prober.probe(state, StageId::PS,
                 fmt::format("values {} {} {}", size.width, size.height, variant.target.output),
                 [&](auto& editor) { keepNotFinite(editor, gridOf(size), variant.target.output); });
    prober.draw(state);
    std::vector<float>& values = m_results.back().values;
    for (const std::uint32_t word : prober.readRecords(0, 4 * size.area()))
        values.push_back((written >> values.size() % 4 & 1) != 0 ? std::bit_cast<float>(word) : 0);
}

void VariantRuns::run(View& view, const Variant& variant) {
    if (variant.wanted != Wanted::FragmentCounts)
        readCounts();
    if (view.standing() == player::Standing::Skipped)
        return;
    switch (variant.wanted) {
    case Wanted::TimerTime:
    case Wanted::WallTime:
        return time(view, variant);
    case Wanted::FragmentCounts:
    case Wanted::PassingPixels:
        return countFragments(view, variant);
    case Wanted::OutputValues:
        return findValues(view, variant);
    case Wanted::OneFragment:
        m_results.back() = oneFragment(view, variant);
        return;
    default:
        return countSamples(view, variant);
    }
}

std::size_t VariantRuns::ask(View& view, const Variant& variant) {
    if (m_results.empty())
        view.prober().reuseQueries();
    m_results.emplace_back();
    try {
        run(view, variant);
    } catch (const NoProbe& refusal) {
        m_results.back() = {refusal.what()};
    } catch (const Unavailable& refusal) {
        m_results.back() = {fmt::format("The draw cannot be changed: {}.", refusal.what())};
    }
    return m_results.size() - 1;
}

std::vector<player::Result> VariantRuns::finish() {
    readCounts();
    if (!m_pending.empty())
        m_backend.replayer().settle();
    for (const Pending& one : m_pending)
        if (const std::optional<double> samples = one.pool->sum(one.first, one.count))
            m_results[one.result].samples = std::uint64_t(*samples);
    return std::move(m_results);
}

} // namespace stillframe::vk
