// Owns the EGL display, and makes pbuffers and contexts on it. Opened by the main thread.
#pragma once

#include "tests/programs/harness/basics.h"
#include "tests/programs/harness/gl.h"

namespace stillframe::programs {

enum class Api { Compatibility, Core, Es2, Es3 };

struct Config {
    Api api = Api::Core;
    int red = 8;
    int alpha = 8;
    int depth = 24;
    int stencil = 8;
    int samples = 0;
    bool debug = false;
    bool checksOwnErrors = false; // the harness then never calls glGetError
};

// Makes a context and a pbuffer current, on the first EGL device.
void openDisplay(const Config& config);
Api currentApi();

// More of them, with the same config.
EGLContext createContext(EGLContext shareWith = EGL_NO_CONTEXT);
EGLSurface createSurface(int width = surfaceSize, int height = surfaceSize);
void makeCurrent(EGLSurface surface, EGLContext context);

void expectError(GLenum error, const char* where);

} // namespace stillframe::programs
