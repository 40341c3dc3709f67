// Runs a draw once more with some of its steps taken away, and leaves the replay as it was.
#pragma once

#include "wrappers/d3d/backend/profile/meter.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

// What may stop a fragment, in the order in which it meets them. Without its shader step, a draw
// has one that only writes white.
enum class Step : std::uint8_t { None, Cull, Scissor, Shader, Alpha, Stencil, Depth };

struct Probe {
    // What is left of a canvas's value by each fragment that is counted.
    static constexpr float fading = 128.0F / 255;

    // Keeps the steps up to that one.
    static Probe upTo(Step last) {
        Probe probe;
        std::fill_n(probe.steps.begin(), std::size_t(last) + 1, true);
        return probe;
    }
    bool& keeps(Step step) { return steps.at(std::size_t(step)); }
    bool keeps(Step step) const { return steps.at(std::size_t(step)); }

    std::array<bool, 7> steps{};
    bool wireframe = false;
    bool writes = false;        // to the draw's own targets; the replay then starts afresh
    std::optional<POINT> pixel; // replaces the scissor
    // These replace the colour targets. The last gets each fragment's value, or counts them.
    std::vector<Com<IUnknown>> canvases;
    bool counts = false;
};

// Takes the draw, and must run it once.
using Measure = std::function<void(const Work&)>;

void runProbe(
    Replayer& replayer, std::uint32_t draw, const Probe& probe,
    const Measure& measure = [](const Work& draw) { draw(); });
// How many samples come through.
std::uint64_t countProbe(Replayer& replayer, std::uint32_t draw, const Probe& probe);

// A target of floats, all 1, as large as that image.
Com<IUnknown> makeCanvas(IUnknown* device, const RenderTarget& like, bool withItsSamples);
// Empty if the scissor is off.
std::optional<RECT> scissorOf(IUnknown* device);
// Where a clear or a copy writes, before any scissor; everywhere for a dispatch.
std::vector<RECT> filledAreas(const Call& call, IUnknown* device);
bool holds(const std::vector<RECT>& areas, POINT at);
// Whether draws write stream output or unordered views, as the device is now.
bool writesBeyondTargets(IUnknown* device);

// Each version's part of the above.
void probe9(IUnknown* device, const Probe& probe, const Work& draw);
void probe11(ID3D11DeviceContext* context, const Probe& probe, const Work& draw);
Com<IUnknown> makeCanvas9(IUnknown* device, const Shape& shape);
Com<IUnknown> makeCanvas11(ID3D11DeviceContext* context, const Shape& shape);

} // namespace stillframe::d3d
