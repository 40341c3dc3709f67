// Runs a draw once more with some of its steps changed, and leaves the replay as it was.
#pragma once

#include "player/variant.h"
#include "wrappers/d3d/backend/profile/meter.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

using player::Test;

// A target of the player's own.
struct CanvasShape {
    player::Size size;
    std::uint32_t layers = 1;
    std::uint32_t samples = 1;

    bool operator==(const CanvasShape&) const = default;
};

// Views, or surfaces. The first has four channels of 32 bits; the second has a stencil too. Both
// throw if the driver will not make them.
Com<IUnknown> makeCanvas(IUnknown* device, const CanvasShape& shape,
                         Encoding encoding = Encoding::Float);
Com<IUnknown> makeDepthCanvas(IUnknown* device, const CanvasShape& shape, int depthBits);

struct Probe {
    // What is left of a canvas's value by each fragment that is counted.
    static constexpr float fading = 128.0F / 255;

    enum class Mix : std::uint8_t { Replace, Fade, Add, SecondSource };

    player::TestSet without; // without Discard, the shader is one that writes white
    std::optional<std::uint32_t> plane;
    std::optional<player::Point> pixel; // replaces the scissor
    std::vector<bool> hiddenViewports;  // whose scissor is then empty
    bool wireframe = false;
    bool writes = false; // to the draw's own targets; the replay then starts afresh

    // It replaces the colour targets. The draw's own depth target goes with it only if tested.
    Com<IUnknown> canvas;
    std::uint32_t output = 0;
    std::uint8_t channels = 15;
    Mix mix = Mix::Replace;
    std::optional<float> clearsTo; // 0 or 1

    // It replaces the depth target, starts with those values, and is written.
    Com<IUnknown> depthCanvas;
    protocol::PixelValue stored;
    // In place of the draw's tests, its stencil counts the fragments, and lets only that one pass.
    std::optional<std::uint32_t> onlyFragment;
    bool onlyFront = false;
    bool forcesDepth = true; // its depth is written, even if the draw tests none

    bool keeps(Test test) const { return !without.has(test); }
    bool testsOwnDepth() const {
        return !depthCanvas && (keeps(Test::Depth) || keeps(Test::Stencil));
    }
};

// `draw` is what is run in the changed state.
void runProbe(Replayer& replayer, std::uint32_t number, const Probe& probe, const Work& draw);
// The call as the program made it, unless it does not run.
Work callOf(Replayer& replayer, std::uint32_t draw);
// How many samples come through. Throws if they cannot be counted.
std::uint64_t countProbe(Replayer& replayer, std::uint32_t number, const Probe& probe,
                         const Work& draw);

// Each version's part of the above. The second returns whether the draw wrote more than targets.
void probe9(IUnknown* device, Objects& objects, const Probe& probe, const Work& draw);
bool probe11(ID3D11DeviceContext* context, const Probe& probe, const Work& draw);
Com<IUnknown> makeCanvas9(IUnknown* device, const CanvasShape& shape, bool forDepth);
Com<IUnknown> makeCanvas11(ID3D11DeviceContext* context, const CanvasShape& shape,
                           std::uint32_t format);

} // namespace stillframe::d3d
