// Finding a display, contexts and pbuffers like the ones that a capture describes. The player's
// thread.
#pragma once

#include "wrappers/gl/calls/capture_layout.h"

#include <EGL/egl.h>

namespace stillframe::gl {

// The device that the user chose, or else the one most like this renderer. Throws if none works.
EGLDisplay openDisplay(const std::string& renderer);

// Of that version, or else the nearest below it. Null if the driver has none of that profile.
EGLContext createContext(EGLDisplay display, const ContextLayout& layout, EGLContext sharedWith);

// Makes the bound external texture show that plain one. False if the driver cannot.
bool showAsExternal(std::uint32_t texture);

struct Pbuffer {
    EGLSurface handle;
    SurfaceLayout layout; // what the driver gave
};

Pbuffer createPbuffer(EGLDisplay display, const SurfaceLayout& wanted);

} // namespace stillframe::gl
