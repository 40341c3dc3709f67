// The GL declarations, linked from libOpenGL, which serves ES contexts too. Any thread.
#pragma once

#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GL/gl.h>
#include <GL/glext.h>

// libOpenGL exports the core entries only; the others must be looked up.
#define EXTENSION(name) reinterpret_cast<decltype(&(name))>(eglGetProcAddress(#name))
