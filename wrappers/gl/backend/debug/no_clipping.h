// For a while, neither the program's own planes nor the near and far ones clip. The player's
// thread.
#pragma once

#include "wrappers/gl/replay/program_variant.h"

namespace stillframe::gl {

class ScopedNoClipping {
public:
    // With the draw's own program in use. It puts `fragmentStage` to use as well, and throws
    // NoVariant if that cannot be done.
    ScopedNoClipping(Replayer& replayer, const std::optional<ProgramVariant>& fragmentStage);
    ~ScopedNoClipping();
    ScopedNoClipping(const ScopedNoClipping&) = delete;
    ScopedNoClipping& operator=(const ScopedNoClipping&) = delete;

private:
    std::vector<GLenum> m_planes;
    std::optional<ScopedSwitch> m_clamp;
    std::optional<ScopedVariant> m_variant;
};

} // namespace stillframe::gl
