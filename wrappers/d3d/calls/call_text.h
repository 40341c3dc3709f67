// Calls and values as people read them. Any thread.
#pragma once

#include "protocol/data/trace.h"
#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

// Such as texture:3
std::string refText(Ref ref);
std::string wordText(const Type& type, Word word);
std::string itemText(const Type& type, const void* item);
// The type of the value that a state of Direct3D 9 has.
const Type& typeOfState(const Type& states, Word state);
// Each member that is in use, with nested ones as `Outer.Inner` and `Array[1].Inner`.
void forEachMember(const Type& type, const void* item,
                   const std::function<void(const std::string&, const std::string&)>& visit);

// Without the object whose method it is.
std::string argumentsText(const Call& call);
std::string errorOf(const Call& call);
protocol::TracedCall traceOf(const Call& call);

} // namespace stillframe::d3d
