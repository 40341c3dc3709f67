// Runs a draw again for single fragments of a pixel, with some causes of rejection switched off.
// The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/fragment_sieve.h"

namespace stillframe::gl {

// The body of a fragment shader, as simpleFragmentShader takes it. It gives the primitive's number,
// whether it faces the front, and as alpha 1.
extern const char* const identifyFragment;

class FragmentRuns {
public:
    // Each keeps all that those before it keep.
    enum class UpTo : std::uint8_t { Nothing, Clipping, Culling, Scissors, Shader, AlphaTest };
    using Values = std::vector<protocol::PixelValue>;

    FragmentRuns(Replayer& replayer, const DrawTarget& target, Point at, std::uint32_t draw,
                 const Scrutiny& how);

    // Short of the shader, these are of `identifyFragment`, and throw NoVariant if that cannot run.
    // `known` is returned if there are just as many.
    Values list(UpTo last, const Values* known = nullptr);
    protocol::PixelValue shade(std::uint32_t fragment, const Color& underlay);
    Color secondSource(std::uint32_t fragment);

    struct Winner {
        protocol::PixelValue left; // its output, with the depth and stencil that all of them leave
        bool exists = false;
    };
    // The last that passes all of the draw's tests.
    Winner winner(const protocol::PixelValue& stored, bool identify);

private:
    // `prepare` sets up the sieve.
    protocol::PixelValue run(UpTo last, const std::function<void(const FragmentSieve&)>& prepare,
                             bool* passes = nullptr);

    Replayer& m_replayer;
    const Features& m_features;
    const DrawTarget& m_target;
    Point m_at;
    std::uint32_t m_draw;
    const Scrutiny& m_how;
    std::optional<DrawProbe> m_probe;
    bool m_culls;
    bool m_testsAlpha;
    bool m_clamps;
    bool m_stores;
    bool m_hasStored = false;
    std::array<std::optional<FragmentSieve>, 2> m_sieves; // for our shader, and for the draw's
};

} // namespace stillframe::gl
