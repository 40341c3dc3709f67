// The fragments that one draw makes at one pixel, and what becomes of each. The player's thread.
#pragma once

#include "wrappers/gl/debug/draw_target.h"

namespace stillframe::gl {

// What the shader debugger needs beyond a pixel's history.
struct Scrutiny {
    bool exact = false;          // the shader sees a target of the real one's size and orientation
    std::optional<GLint> sample; // of a multisampled target, in place of the pixel's centre
    std::vector<bool> discarded; // if known, for each fragment that is not culled
    std::optional<Variant> numbering; // in place of simpleFragmentShader's, for `identifyFragment`
};

// The body of a fragment shader, as simpleFragmentShader takes it.
extern const char* const identifyFragment;

// A scratch target in which a stencil counter lets one of a pixel's fragments through. It changes
// the state that a DrawProbe restores.
class FragmentSieve {
public:
    static constexpr std::uint32_t most = 255; // what a stencil can count

    FragmentSieve(Replayer& replayer, const DrawTarget& target, Point at, const Scrutiny& how,
                  GLuint output, GLenum format);

    // Before each draw. Fragments count from 0.
    void letThrough(std::uint32_t fragment) const;
    // After it. The stencil is the number of fragments.
    protocol::PixelValue read(protocol::PixelFormat format) const;

private:
    Replayer& m_replayer;
    Point m_at;
    std::optional<GLint> m_sample;
    Scratch m_scratch;
};

// The depth and stencil of one sample of the bound framebuffer, as far as they can be read.
void readSample(Replayer& replayer, Point at, GLint sample, protocol::PixelValue& into);

// Fills the event's fragments and warnings, given its `before`. Returns the depth and stencil that
// these fragments should leave, for the caller to check against the real draw.
protocol::PixelValue traceFragments(Replayer& replayer, const DrawTarget& target, Point at,
                                    protocol::PixelEvent& event, const Scrutiny& how = {});

void scissorTo(Point at);

} // namespace stillframe::gl
