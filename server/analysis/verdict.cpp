#include "server/analysis/verdict.h"

#include <algorithm>
#include <fmt/core.h>

namespace stillframe::server::analysis {
namespace {

using protocol::Trial;

// A trial that passes fewer of the samples than this saves time for the wrong reason.
constexpr double fewestSamples = 0.9;

// Where a time lies. Noise only ever adds, so the slowest quarter of the runs is set aside.
struct Range {
    double low = 0;
    double middle = 0;
    double high = 0;
};

Range rangeOf(const protocol::Times& times) {
    return {times.lowest(), times.median(),
            times.runs[times.runs.size() - 1 - times.runs.size() / 4]};
}

// The time that one step of the trials takes away.
struct Share {
    const char* bound;
    const char* meaning;
    Range time;
};

bool comparable(const Trial& trial, const Trial& unchanged) {
    return !trial.times.empty() && double(trial.samplesPassed.value_or(0)) >=
                                       fewestSamples * double(unchanged.samplesPassed.value_or(0));
}

// Each trial takes away all that the one before did, and more.
std::vector<Share> sharesOf(const protocol::Bounds& bounds) {
    const bool scissored = !bounds.onePixel.times.empty();
    const bool unshaded = scissored && comparable(bounds.trivialShader, bounds.unchanged);
    const Range floor = scissored ? rangeOf(bounds.onePixel.times) : Range();
    Range left = rangeOf(bounds.unchanged.times);
    std::vector<Share> shares;
    const auto step = [&](const char* bound, const char* meaning, Range next) {
        // What a trial saves beyond the scissor is vertex work that nothing uses any more.
        if (next.middle < floor.middle)
            next = floor;
        if (next.middle > left.middle)
            return;
        shares.push_back({bound,
                          meaning,
                          {left.low - next.high, left.middle - next.middle, left.high - next.low}});
        left = next;
    };
    if (comparable(bounds.tinyTextures, bounds.unchanged))
        step("Textures", "fetching and filtering textures", rangeOf(bounds.tinyTextures.times));
    if (unshaded)
        step("FragmentShader", "the fragment shader, or fixed function's texturing and fog",
             rangeOf(bounds.trivialShader.times));
    if (scissored && (unshaded || !bounds.hasGeometry))
        step("Fill", "rasterising, testing, blending and writing pixels", floor);
    else if (scissored)
        step("Pixels", "shading and writing pixels, which the trials cannot tell apart", floor);
    if (scissored && bounds.hasGeometry)
        shares.push_back({"Geometry", "vertices, primitives and the fixed cost of a draw", left});
    else
        shares.push_back({"Other", "work that no trial takes away", left});
    return shares;
}

} // namespace

protocol::Verdict judge(const protocol::Bounds& bounds) {
    if (bounds.unchanged.times.empty())
        return {"Unclear", "The draw could not be timed. " + bounds.unchanged.whyNot};
    std::vector<Share> shares = sharesOf(bounds);
    std::ranges::sort(shares, std::greater(), [](const Share& one) { return one.time.middle; });
    const Share& largest = shares[0];
    const double runnerUp = shares.size() > 1 ? shares[1].time.middle : 0;
    const std::string finding =
        fmt::format("about {:.3g} of the draw's {:.3g} ms go to {}", largest.time.middle,
                    bounds.unchanged.times.median(), largest.meaning);
    if (largest.time.low <= runnerUp)
        return {"Unclear",
                fmt::format("No part stands out from the rest by more than the noise: "
                            "{}, but it may be as little as {:.3g} ms. Either the cost is "
                            "spread evenly, or it takes a quieter machine to tell.",
                            finding, std::max(largest.time.low, 0.0))};
    return {largest.bound, fmt::format("The largest part, beyond the noise: {}.", finding)};
}

} // namespace stillframe::server::analysis
