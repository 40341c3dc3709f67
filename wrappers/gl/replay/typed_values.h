// An experiment's value as people type it: numbers and constructors of GLSL or C, and OpenGL's
// names. Any thread.
#pragma once

#include "protocol/link/debugging_messages.h"
#include "wrappers/gl/calls/command.h"

namespace stillframe::gl {

// What a state or a uniform can hold.
struct ValueType {
    Scalar scalar = Scalar::Float;
    std::size_t count = 1;
    bool takesEnums = false;
    bool isMask = false; // so -1 means all bits
};

// Wide enough for any integer of 64 bits.
using TypedNumber = long double;

// Throws BadRequest unless the type holds the numbers with no more than a float's rounding.
std::vector<TypedNumber> readValues(const protocol::Experiment& experiment, const ValueType& type);

} // namespace stillframe::gl
