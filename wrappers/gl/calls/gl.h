// OpenGL's types and constants, and its functions as the driver has them: in the wrapper, a call
// written in our code never passes through our hooks.
#pragma once

#include <glad/gl.h>
