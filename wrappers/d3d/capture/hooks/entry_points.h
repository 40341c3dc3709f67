// The functions by which a program gets its first Direct3D objects, and the markers of d3d9.dll.
#pragma once

namespace stillframe::d3d {

// Once, as the wrapper is loaded.
void hookEntryPoints();

} // namespace stillframe::d3d
