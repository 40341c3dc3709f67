// The frame that every way of getting GL draws: a clear and three triangles, in calls that are
// both OpenGL 2 and ES 2. The thread whose context is current.
#pragma once

#include "tests/programs/harness/basics.h"

#include <functional>

namespace stillframe::programs {

void setUpTriangles();
void drawTriangles(int frame);
Picture readPixels(int width, int height);

// Sets up, then draws, reports and presents each frame that the command line asks for.
void runTriangles(const Arguments& arguments, const std::function<void()>& present);

} // namespace stillframe::programs
