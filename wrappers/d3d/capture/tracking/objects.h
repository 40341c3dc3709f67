// What is known of the program's objects that Direct3D cannot be asked later. Most of it is kept in
// their own private data, so it ends with them, and no reference is held. Any thread.
#pragma once

#include "wrappers/d3d/capture/live_call.h"

namespace stillframe::d3d {

// Under which an object keeps private data of ours. Each use has its own number.
constexpr GUID privateDataKey(std::uint8_t number) {
    return {0x5f3d9c10, 0x7a41, 0x4b6e, {0x93, 0x0d, 0x53, 0x74, 0x69, 0x6c, 0x6c, number}};
}

// The same for all of an object's life. Numbers are given in the order of asking.
Ref nameOf(IUnknown* object);

// After each hooked call that succeeded.
void track(const LiveCall& call);

// The call that made a shader or an input layout of Direct3D 10 or 11, with no object in it.
std::optional<Call> creationOf(IUnknown* object);

bool isBackBuffer(IUnknown* resource);

// Whether a device of Direct3D 9 is between BeginStateBlock and EndStateBlock.
bool recordsStateBlock(IUnknown* device);
// Every index at which a light may have been set.
std::vector<DWORD> lightIndices();

// For each interface that the program holds, and that is not hooked.
std::vector<std::string> standingWarnings();

} // namespace stillframe::d3d
