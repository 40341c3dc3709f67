// Singles out one fragment of a pixel, and reads it even from one sample. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

using player::Color;

// A scratch target in which a stencil counter lets one of a pixel's fragments through. It changes
// the state that a DrawProbe restores.
class PixelProbe {
public:
    // All that it is made for.
    struct Spot {
        Point at;
        std::optional<GLint> sample;
        bool exactSize = false;
        bool identifies = false; // it takes the floats of a shader of ours

        bool operator==(const Spot&) const = default;
    };

    // While the scissors and the bindings are the draw's.
    PixelProbe(Replayer& replayer, const DrawTarget& target, const Spot& spot);

    // One of these comes before each draw. Fragments count from 0. The underlay is what a shader
    // that reads its target finds there, if not what the draw found.
    void letThrough(std::uint32_t fragment, const Color& underlay = {}) const;
    // In place of the counter, the draw's own tests, from that depth and stencil on.
    void applyTests(const DrawProbe& probe, const protocol::PixelValue& stored) const;

    // After the draw. With a counter, the stencil is the number of fragments.
    protocol::PixelValue read() const;

private:
    void wipe() const;
    void isolate() const;

    Replayer& m_replayer;
    DrawTarget m_target;
    Point m_at;
    Point m_sampleAt;
    std::optional<GLint> m_sample;
    std::map<GLuint, Color> m_underlays; // by output
    std::vector<bool> m_viewports;       // whose scissors hold the pixel, where they disagree
    DrawTarget m_own;
    std::optional<Scratch> m_scratch;
};

// The depth and stencil of one sample of the bound framebuffer, as far as they can be read.
void readSample(Replayer& replayer, Point at, GLint sample, protocol::PixelValue& into);

} // namespace stillframe::gl
