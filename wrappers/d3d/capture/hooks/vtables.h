// Patches the vtables of Direct3D's own objects, so the program keeps the objects that it was
// given. While nobody watches, only the methods that must be tracked are patched. Any thread.
#pragma once

#include "wrappers/d3d/calls/api.h"

namespace stillframe::d3d {

// Hooks each interface of the object, unless one like it has been seen.
ObjectClass adopt(IUnknown* object);
// The same in any case: a new device may have later versions than the last one.
ObjectClass adoptAfresh(IUnknown* object);

// What the vtable held before.
void* originalOf(const Method& method, const void* object);

// All methods are hooked while there is a watcher.
void addWatcher();
void removeWatcher();
// From now on, whether or not there is one.
void keepHooked(std::span<const Method> wanted);

} // namespace stillframe::d3d
