// Any of the program's threads that may use the device.
#pragma once

#include "wrappers/d3d/system/com.h"

namespace stillframe::d3d {

// Returns once the device of that image has drawn all that it was given, or is lost.
void awaitDrawing(IUnknown* image);

} // namespace stillframe::d3d
