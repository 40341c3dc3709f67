// Writes what an object is, and what state a device is in, as ordinary calls. It only reads. On a
// thread that may use the device.
#pragma once

#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

// Each returns false if the object is not one that it can describe. Contents are not part of it.
bool writeObject9(IUnknown* object, const CallWriter& out);
// Also for Direct3D 10, whose objects have the interfaces of 11 too.
bool writeObject11(IUnknown* object, const CallWriter& out);

// The hidden counter of an unordered view, if the object is one and has one.
void writeCounter(IUnknown* object, const CallWriter& out);

// For a device or a context. The calls give that state whatever came before.
void writeState(IUnknown* device, const CallWriter& out);
void writeState9(IUnknown* device, const CallWriter& out);

} // namespace stillframe::d3d
