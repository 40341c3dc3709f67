// An experiment's value as people type it: numbers and constructors of GLSL, HLSL or C, and the
// API's names. Any thread.
#pragma once

#include "protocol/data/debugging_data.h"

#include <functional>

namespace stillframe::player {

// What a state or a uniform can hold.
struct ValueType {
    enum class Kind : std::uint8_t { Bool, Signed, Unsigned, Float };

    Kind kind = Kind::Float;
    int bits = 32;
    std::size_t count = 1;
    bool takesEnums = false;
    bool isMask = false; // so -1 means all bits
};

// Wide enough for any integer of 64 bits.
using TypedNumber = long double;
// The value of one of the API's names, in any letter case.
using Vocabulary = std::function<std::optional<double>(const std::string&)>;

// Throws BadRequest unless the type holds the numbers with no more than a float's rounding.
std::vector<TypedNumber> readValues(const protocol::Experiment& experiment, const ValueType& type,
                                    const Vocabulary& valueNamed);

} // namespace stillframe::player
