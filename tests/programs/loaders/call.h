// CALL(name) reaches a GL, GLX or EGL function in the way that this build of the source uses:
// linked, looked up (LOOK_UP_CALLS) or through libepoxy (EPOXY_CALLS). Any thread.
#pragma once

#ifdef EPOXY_CALLS
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#else
#include "tests/programs/harness/gl.h"
#include <EGL/eglext.h>
#endif

namespace stillframe::programs {
void* lookUp(const char* name); // each program that is built with LOOK_UP_CALLS defines it
} // namespace stillframe::programs

#ifdef LOOK_UP_CALLS
// The pointer is kept, as programs keep it: it dates from long before a capture.
#define CALL(name)                                                                                 \
    [] {                                                                                           \
        static void* const found = stillframe::programs::lookUp(#name);                            \
        return reinterpret_cast<decltype(&(name))>(found);                                         \
    }()
#else
#define CALL(name) name
#endif
