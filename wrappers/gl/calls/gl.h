// OpenGL's types and constants, and its functions as the driver has them: in the wrapper, a call
// written in our code never passes through our hooks.
#pragma once

#include <glad/gl.h>

// Of OpenGL ES 1, which glad does not merge with the others.
#define GL_TEXTURE_CROP_RECT_OES 0x8B9D
