// Mesa frees a shader that another context has deleted by unbinding whichever is bound, without
// telling its own cache, and then crashes if the next draw uses that one again. Drawing with a new
// shader first avoids it. The player's thread.
#pragma once

#include "wrappers/gl/replay/device.h"

namespace stillframe::gl {

class ShaderRebinding {
public:
    // After programs were deleted. Changes bindings in each context that shares its objects.
    void run(Device& device, const CaptureLayout& layout);

private:
    struct Objects {
        std::array<GLuint, 2> programs{}; // in turns, since the last may still be in the cache
        GLuint framebuffer = 0;
        GLuint vertexArray = 0;
    };

    static Objects make(const Features& features);

    std::map<std::uint32_t, Objects> m_objects; // by context
};

} // namespace stillframe::gl
