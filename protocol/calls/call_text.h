// A stored call as people read it. Any thread.
#pragma once

#include "protocol/calls/stored_form.h"

namespace stillframe::protocol::calls {

struct CallText {
    std::string arguments; // on one line, without the brackets
    std::string result;
};

// The last member is the result, if it is marked as an output and is no pointer. Throws WireError.
CallText textOfCall(ByteView bytes, const Type& type);

std::string textOfScalar(const Type& type, std::uint64_t bits);
// Such as buffer:3
std::string nameOfHandle(const Type& type, std::uint64_t number);
// By name where it has one; flags with bars between them.
std::string nameOfConstant(const Type& type, std::uint64_t value);

} // namespace stillframe::protocol::calls
