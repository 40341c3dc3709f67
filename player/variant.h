// One draw, changed, and what is wanted of it. Plain values.
#pragma once

#include "player/recording.h"
#include "player/resources.h"

namespace stillframe::player {

// What may stop a fragment, in the order in which it meets them.
enum class Test : std::uint8_t {
    ViewClipping, // by the near and the far plane
    UserClipping,
    Culling,
    Scissor,
    Stipple,
    Discard, // without it, a shader that could discard or store gives way to one that writes white
    Alpha,
    Coverage, // sample masks, alpha to coverage and depth bounds
    Stencil,
    Depth,
};

class TestSet {
public:
    constexpr TestSet() = default;
    constexpr TestSet(std::initializer_list<Test> tests) {
        for (const Test test : tests)
            add(test);
    }

    constexpr bool has(Test test) const { return (m_bits >> int(test) & 1) != 0; }
    constexpr bool empty() const { return m_bits == 0; }
    constexpr void add(Test test) { m_bits |= 1U << int(test); }
    constexpr TestSet operator|(TestSet other) const {
        other.m_bits |= m_bits;
        return other;
    }

private:
    std::uint32_t m_bits = 0;
};

// Those that come after the alpha test.
constexpr TestSet targetTests{Test::Coverage, Test::Stencil, Test::Depth};

using Color = std::vector<double>; // as in a PixelValue

// One of the fragments at a pixel. A stencil of the back end's own counts them.
struct FragmentChoice {
    static constexpr std::uint32_t most = 255;

    std::uint32_t number = 0;
    // In its place, the last that passes the draw's own tests, from that depth and stencil on.
    std::optional<protocol::PixelValue> winnerOver;
    Color underlay; // what a shader that reads its target finds there, if not what the draw found
    bool secondSource = false;
    std::optional<int> sample; // of a multisampled target, in place of the pixel's centre
    bool exactSize = false;    // the shader must see a target of the real one's size
};

struct Variant {
    enum class Wanted : std::uint8_t {
        // These write nothing, unless `writes` is set.
        AnySample, // Result::samples is 0 or more, or empty if that cannot be told
        Samples,
        TimerTime,
        WallTime, // from an idle GPU until it is idle again
        // These write to a target of the back end's own.
        FragmentCounts, // Result::marks, which may be added to a later result's instead
        PassingPixels,  // Result::marks, against the depth and stencil that the draw finds
        OutputValues,   // Result::values, in which a NaN or an infinity that was written shows
        MayBeNotFinite, // Result::samples is 0 only if no such value is written
        OneFragment,    // Result::fragment and Result::fragments
    };
    enum class Shader : std::uint8_t {
        Own,
        Trivial,
        Identifying, // gives a fragment's primitive, facing, depth and coverage
    };

    DrawId draw = 0;
    Wanted wanted = Wanted::AnySample;
    TestSet without;
    std::optional<std::uint32_t> plane; // UserClipping means only this one
    // In place of the scissor. For one fragment, only scissors that differ by viewport remain.
    std::optional<Point> pixel;
    TargetChoice target;
    Size size; // of that target, for FragmentCounts
    Shader shader = Shader::Own;
    bool wireframe = false;
    bool tinyTextures = false;
    bool writes = false; // to its own targets. With no change at all, it is the draw itself
    FragmentChoice fragment;

    bool changesDraw() const {
        return !without.empty() || pixel || shader != Shader::Own || wireframe || tinyTextures;
    }
};

struct Result {
    std::string whyNot; // if the back end cannot do that; a sentence
    std::optional<std::uint64_t> samples;
    std::optional<double> milliseconds;
    base::Bytes marks;         // a byte for each pixel, or none at all
    std::vector<float> values; // four for each pixel, or none at all
    // Its output has the depth that it would write; a winner's, the depth and stencil that are
    // left.
    protocol::Fragment fragment;
    std::uint32_t fragments = 0; // at that pixel; for a winner, 1 if there is one
};

} // namespace stillframe::player
