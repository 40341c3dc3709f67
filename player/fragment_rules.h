// A draw's tests and blending, and what they make of single fragments. Plain values.
#pragma once

#include "base/format.h"
#include "player/variant.h"

namespace stillframe::player {

// The bits stand for less, equal and greater.
enum class Comparison : std::uint8_t {
    // clang-format off
    Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always
    // clang-format on
};

enum class StencilOperation : std::uint8_t {
    // clang-format off
    Keep, Zero, Replace, Increment, Decrement, Invert, IncrementAndWrap, DecrementAndWrap
    // clang-format on
};

struct StencilFace {
    Comparison comparison = Comparison::Always;
    int reference = 0;
    int readMask = 0xFF;
    int writeMask = 0xFF;
    StencilOperation onFail{};
    StencilOperation onDepthFail{};
    StencilOperation onPass{};
};

// A test is off where the target has nothing to test against.
struct DepthStencilRules {
    bool testsDepth = false;
    bool writesDepth = false;
    Comparison comparison = Comparison::Less;
    double depthSteps = 0; // 0 if a fragment's depth has the target's precision already
    bool testsStencil = false;
    std::array<StencilFace, 2> faces; // front and back

    // Changes the stored depth and stencil as the driver would. `passesDepth` is given where the
    // driver has had to settle that.
    protocol::Fate run(const protocol::Fragment& fragment, protocol::PixelValue& stored,
                       std::optional<bool> passesDepth) const;
    bool passesEqualDepth() const { return (int(comparison) & int(Comparison::Equal)) != 0; }
    bool marksStencilOnFailure() const;
};

struct BlendFactor {
    enum class Of : std::uint8_t {
        // clang-format off
        One, Source, SourceAlpha, Destination, DestinationAlpha, Constant, ConstantAlpha,
        Second, SecondAlpha, SaturatedAlpha
        // clang-format on
    };

    Of of = Of::One;
    bool inverse = false; // one minus that
};

struct BlendRule {
    enum class Equation : std::uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

    Equation equation = Equation::Add;
    BlendFactor source;
    BlendFactor destination{BlendFactor::Of::One, true};
};

struct Blending {
    base::Encoding encoding = base::Encoding::Unorm; // of the target
    std::array<int, 4> bits{};
    std::array<bool, 4> written{};
    bool enabled = false;
    std::array<BlendRule, 2> rules; // for colour, and for alpha
    Color constant;
    bool known = true;        // false for a logic operation, another equation or several samples
    bool encodes = false;     // as sRGB
    bool mayEncode = false;   // although the driver claims not to
    bool mayDropSign = false; // as if the target were unsigned

    bool takesSecondSource() const;
    // A shader may leave undefined what its target does not keep.
    std::array<bool, 4> channelsInUse() const;
    // What a shader or a blend finds where that is stored.
    Color decoded(Color stored) const;
    // What is stored after that fragment has passed.
    Color run(const protocol::Fragment& fragment, const Color& stored) const;
    // Whether the event's fragments that pass lead from its `before` to its `after`.
    bool explains(protocol::PixelEvent event) const;
};

struct FragmentRules {
    std::string whyNoFragments; // if they cannot be singled out at all
    DepthStencilRules tests;
    Blending blending;
    bool culls = false;
    std::vector<Box> scissors; // of each viewport; at least one
    bool testsAlpha = false;
    bool numbersPrimitives = false; // as the program would count them
    bool fetches = false;           // the shader reads its target
    bool discardsLate = false;      // after early tests, which count the fragment and write for it
    bool shaderDecides = false;     // which fragments go on, or at what depth
};

// A test that is in force, in the API's words.
struct ActiveTest {
    Test test = Test::Depth;
    std::string setting; // such as its function
    std::optional<std::uint32_t> plane;
};

// What decides whether any of a draw's vertices lead to a sample.
struct Rasterizing {
    std::vector<ActiveTest> tests; // but for Discard and ViewClipping, in any order
    Box viewport;
    Box scissor;
    bool depthFromZero = false; // rather than from -w
    bool yGrowsDown = false;    // in clip space, as seen in the picture
    bool clampsDepth = false;
    bool clipsByShader = false;
    bool testsEarly = false;
};

} // namespace stillframe::player
