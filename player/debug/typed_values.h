// An experiment's value as people type it: numbers and constructors of GLSL, HLSL or C, and the
// API's names. Any thread.
#pragma once

#include "base/text.h"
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

// Among things with a name and a value, by the end of the name. "equal" ends several comparisons,
// and means the shortest.
std::optional<double> valueNamed(const auto& constants, const std::string& word) {
    const std::string wanted = base::lowerCase(word);
    std::optional<double> best;
    std::size_t shortest = SIZE_MAX;
    for (const auto& one : constants) {
        const std::string name = '_' + base::lowerCase(one.name);
        if ((name.ends_with('_' + wanted) || name.ends_with('_' + wanted + "_bit")) &&
            name.size() < shortest) {
            best = double(one.value);
            shortest = name.size();
        }
    }
    if (!best && (wanted == "true" || wanted == "false"))
        return wanted == "true" ? 1 : 0;
    return best;
}

// Throws BadRequest unless the type holds the numbers with no more than a float's rounding.
std::vector<TypedNumber> readValues(const protocol::Experiment& experiment, const ValueType& type,
                                    const Vocabulary& valueNamed);

} // namespace stillframe::player
