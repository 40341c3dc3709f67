#include "wrappers/d3d/backend/debug/variant_runs.h"

#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/one_fragment.h"
#include "wrappers/d3d/backend/inspect/fixed_state.h"
#include "wrappers/d3d/backend/inspect/images.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using player::Result;
using player::Variant;
using Wanted = Variant::Wanted;

// Each draw of a tally with a NaN is then looked at by itself.
constexpr std::size_t mostSuspects = 32;
constexpr std::size_t mostTallies = 4;

Probe probeOf(const Variant& variant) {
    Probe probe{.without = variant.without,
                .plane = variant.plane,
                .pixel = variant.pixel,
                .wireframe = variant.wireframe,
                .writes = variant.writes};
    if (variant.shader != Variant::Shader::Own)
        probe.without.add(Test::Discard);
    return probe;
}

std::vector<float> valuesOn(IUnknown* canvas) {
    player::reportActivity("reading a canvas");
    const Bytes bytes = openResource(targetOf(canvas).resource)->contents(0).value_or(Bytes());
    if (bytes.empty())
        throw std::runtime_error(
            "the driver cannot read a target of floats. Open the capture on another.");
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

Bytes countsOn(IUnknown* canvas) {
    const std::vector<float> faded = valuesOn(canvas);
    Bytes counts(faded.size() / 4);
    for (std::size_t at = 0; at < counts.size(); ++at) {
        // Where only some samples are covered it is still one. A shader's NaN counts as one too.
        const double count = std::ceil(std::log(faded[at * 4]) / std::log(Probe::fading) - 0.02);
        counts[at] = std::isnan(count) ? 1 : std::uint8_t(std::clamp(count, 0.0, 255.0));
    }
    return counts;
}

// Those of the target's channels that the draw writes as floats. Others may be left undefined.
std::uint8_t floatChannels(const player::Blending& blending) {
    std::uint8_t channels = 0;
    for (std::size_t at = 0; at < 4; ++at)
        channels |= blending.written[at] && blending.bits[at] != 0 ? 1 << at : 0;
    return blending.encoding == Encoding::Uint || blending.encoding == Encoding::Sint ? 0
                                                                                      : channels;
}

} // namespace

std::size_t VariantRuns::run(const Variant& variant) {
    m_replayer.seekBefore(variant.draw);
    Result result;
    if (variant.wanted <= Wanted::WallTime)
        result = measure(variant);
    else if (m_replayer.rasterizes(variant.draw))
        result = variant.wanted == Wanted::OneFragment ? runOneFragment(m_replayer, variant)
                                                       : paint(variant);
    m_results.push_back(std::move(result));
    return m_results.size() - 1;
}

Result VariantRuns::measure(const Variant& variant) {
    const bool hasGeometry = m_replayer.file().draws[variant.draw].rasterizes();
    if (variant.tinyTextures)
        return {
            "Direct3D's player does not replace textures, so their cost counts as the shader's."};
    if (!hasGeometry && (variant.changesDraw() || !variant.writes))
        return {"The draw takes no vertices."};
    IUnknown* device = m_replayer.deviceOf(variant.draw);
    Result result;
    const auto measured = [&](const Work& work) {
        if (variant.wanted == Wanted::TimerTime)
            result.milliseconds = timerMilliseconds(device, work);
        else if (variant.wanted == Wanted::WallTime)
            result.milliseconds = wallMilliseconds(device, work);
        else if (hasGeometry)
            result.samples = countSamples(device, work);
        else
            work();
    };
    if (variant.writes && !variant.changesDraw()) {
        m_replayer.seekToMeasure(variant.draw);
        measured([&] { m_replayer.runDraw(variant.draw); });
    } else {
        runProbe(m_replayer, variant.draw, probeOf(variant),
                 [&] { measured(callOf(m_replayer, variant.draw)); });
    }
    return result;
}

Result VariantRuns::paint(const Variant& variant) {
    const RenderTargets targets = m_replayer.targetsOf(variant.draw);
    const RenderTarget& target = chosenTarget(m_replayer.objects(), targets, variant.target);
    const Shape* image = imageShapeOf(m_replayer.objects(), target);
    if (image == nullptr)
        return {};
    Probe probe = probeOf(variant);
    const bool counts =
        variant.wanted == Wanted::FragmentCounts || variant.wanted == Wanted::PassingPixels;
    probe.mix = counts ? Probe::Mix::Fade : Probe::Mix::Add;
    probe.output = variant.target.output;
    if (!counts) {
        probe.channels =
            floatChannels(fragmentRulesOf(m_replayer, variant.draw, variant.target).blending);
        if (probe.channels == 0)
            return {};
    } else if (const FixedState state = fixedStateOf(m_replayer, variant.draw);
               !probe.keeps(Test::Discard) || !state.shades(probe.output)) {
        if (probe.keeps(Test::Discard) && state.shaderDecides)
            return {concat("the pixel shader of draw ", player::numberOf(variant.draw),
                           " decides on its fragments, but ",
                           "gives no colour by which to mark them. Ask for overlay=draw.")};
        probe.without.add(Test::Discard);
        probe.output = 0;
    }
    const CanvasShape shape{sizeOf(*image, target.subresource), target.layers,
                            probe.testsOwnDepth() ? image->samples : 1};
    const bool shares =
        variant.wanted == Wanted::FragmentCounts || variant.wanted == Wanted::MayBeNotFinite;
    Tally* tally = shares ? &tallyFor(variant, shape) : nullptr;
    probe.canvas = shares ? tally->canvas : makeCanvas(m_replayer.deviceOf(variant.draw), shape);
    if (!shares || tally->results.empty())
        probe.clearsTo = counts ? 1.0F : 0.0F;
    runProbe(m_replayer, variant.draw, probe, callOf(m_replayer, variant.draw));
    if (shares) {
        tally->results.push_back(m_results.size());
        return {};
    }
    return counts ? Result{.marks = countsOn(probe.canvas)}
                  : Result{.values = valuesOn(probe.canvas)};
}

VariantRuns::Tally& VariantRuns::tallyFor(const Variant& variant, const CanvasShape& shape) {
    IUnknown* device = m_replayer.deviceOf(variant.draw);
    for (Tally& tally : m_tallies) {
        if (tally.wanted != variant.wanted || tally.device != device || tally.shape != shape)
            continue;
        if (tally.wanted == Wanted::MayBeNotFinite && tally.results.size() == mostSuspects)
            settle(tally);
        return tally;
    }
    if (m_tallies.size() == mostTallies) {
        settle(m_tallies.front());
        m_tallies.erase(m_tallies.begin());
    }
    return m_tallies.emplace_back(Tally{variant.wanted, device, shape, makeCanvas(device, shape)});
}

void VariantRuns::settle(Tally& tally) {
    const std::vector<std::size_t> places = std::exchange(tally.results, {});
    if (places.empty())
        return;
    if (tally.wanted == Wanted::FragmentCounts) {
        m_results[places.back()].marks = countsOn(tally.canvas);
        return;
    }
    const bool finite =
        std::ranges::all_of(valuesOn(tally.canvas), [](float one) { return std::isfinite(one); });
    for (const std::size_t place : places)
        m_results[place].samples = finite ? 0 : 1;
}

std::vector<Result> VariantRuns::finish() {
    for (Tally& tally : m_tallies)
        settle(tally);
    return std::move(m_results);
}

} // namespace stillframe::d3d
