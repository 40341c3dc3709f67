// Runs a draw again for single fragments of a pixel. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/pixel_probe.h"

namespace stillframe::gl {

// The body of a fragment shader, as simpleFragmentShader takes it. It gives the primitive's number,
// whether it faces the front, and as alpha 1.
extern const char* const identifyFragment;

class FragmentRuns {
public:
    explicit FragmentRuns(Replayer& replayer) : m_replayer(replayer) {}

    // Throws NoVariant if the fragments cannot be identified.
    player::Result run(const player::Variant& variant);
    // After anything that changes what a draw finds.
    void forget();

    // In place of simpleFragmentShader's, for `identifyFragment`.
    std::optional<ProgramVariant> numbering;

private:
    using Key = std::tuple<std::uint32_t, player::TargetChoice, PixelProbe::Spot>;

    // Their targets are large, and a pixel takes many runs.
    struct Kept {
        Key key;
        std::optional<PixelProbe> probe;
    };

    const PixelProbe& probeFor(const player::Variant& variant, const DrawTarget& target);
    void drop(Kept& kept);

    Replayer& m_replayer;
    std::array<Kept, 2> m_kept; // for the draw's shader, and for ours
};

} // namespace stillframe::gl
