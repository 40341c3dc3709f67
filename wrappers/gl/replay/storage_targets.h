// A snapshot gives each buffer its storage as a vertex buffer. But a driver may go by that target:
// llvmpipe waits for a shader's stores only in a buffer that was made for them. So one that the
// frame binds for shaders to write is made under that target. Any thread.
#pragma once

#include "wrappers/gl/calls/call.h"
#include "wrappers/gl/calls/capture_layout.h"

#include <map>

namespace stillframe::gl {

class StorageTargets {
public:
    void findIn(std::span<const Call> frame, const CaptureLayout& layout);
    void applyTo(Bytes& objectCalls) const;

private:
    std::map<std::pair<std::uint32_t, GLuint>, GLenum> m_targets; // by share group and name
};

} // namespace stillframe::gl
