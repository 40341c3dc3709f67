// OpenGL's types and constants, and its functions as the driver has them: in the wrapper, a call
// written in our code never passes through our hooks.
#pragma once

#include <glad/gl.h>

#define GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD 0x9160
#define GL_FRAGMENT_SHADER_ATI 0x8920
// Of OpenGL ES 1, which glad does not merge with the others.
#define GL_TEXTURE_CROP_RECT_OES 0x8B9D
