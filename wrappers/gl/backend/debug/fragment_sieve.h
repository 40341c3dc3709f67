// Singles out one fragment of a pixel, and reads it even from one sample. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/blending.h"

namespace stillframe::gl {

// What the shader debugger needs beyond a pixel's history.
struct Scrutiny {
    bool exact = false;               // the shader sees a target of the real one's size
    std::optional<GLint> sample;      // of a multisampled target, in place of the pixel's centre
    std::vector<bool> discarded;      // if known, for each fragment that is not culled
    std::optional<Variant> numbering; // in place of simpleFragmentShader's, for `identifyFragment`
};

// A scratch target in which a stencil counter lets one of a pixel's fragments through. It changes
// the state that a DrawProbe restores.
class FragmentSieve {
public:
    static constexpr std::uint32_t most = 255; // what a stencil can count

    // With no `output`, it takes the floats of a shader of ours.
    FragmentSieve(Replayer& replayer, const DrawTarget& target, Point at, const Scrutiny& how,
                  std::optional<GLuint> output);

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
    const DrawTarget& m_target;
    Point m_at;
    Point m_sampleAt;
    std::optional<GLint> m_sample;
    std::map<GLuint, Color> m_underlays; // by output
    std::vector<bool> m_viewports;       // whose scissors hold the pixel, where they disagree
    DrawTarget m_own;
    std::optional<Scratch> m_scratch;
};

// Whether the fragment shader may read the target's colour.
bool mayFetch(Replayer& replayer);

// The depth and stencil of one sample of the bound framebuffer, as far as they can be read.
void readSample(Replayer& replayer, Point at, GLint sample, protocol::PixelValue& into);

// Whether some viewports' scissors hold the pixel, and others do not.
bool scissorsDisagree(const Features& features, Point at);
void scissorTo(Point at);

} // namespace stillframe::gl
