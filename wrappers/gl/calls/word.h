// One argument of any type in 64 bits: integers keep their value, floats their bits. Any thread.
#pragma once

#include "wrappers/gl/calls/command.h"

#include <bit>
#include <type_traits>

namespace stillframe::gl {

using Word = std::uint64_t;

template <class T>
Word toWord(T value) {
    if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<std::uint32_t>(value);
    else if constexpr (std::is_same_v<T, double>)
        return std::bit_cast<Word>(value);
    else if constexpr (std::is_pointer_v<T>)
        return reinterpret_cast<std::uintptr_t>(value);
    else
        return static_cast<Word>(value);
}

template <class T>
T fromWord(Word word) {
    if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<float>(static_cast<std::uint32_t>(word));
    else if constexpr (std::is_same_v<T, double>)
        return std::bit_cast<double>(word);
    else if constexpr (std::is_pointer_v<T>)
        return reinterpret_cast<T>(static_cast<std::uintptr_t>(word));
    else
        return static_cast<T>(word);
}

Word numberToWord(Scalar scalar, double number);
double wordToNumber(Scalar scalar, Word word);
// Item `index` of an array of that type.
Word loadWord(Scalar scalar, const void* items, std::size_t index);

// A command with its arguments and, after them, its result.
struct Arguments {
    Id id;
    const Word* words;

    const Command& command() const { return describe(id); }
    Word result() const { return words[command().parameterCount]; }

    template <class T = GLuint>
    T at(std::size_t index) const {
        return fromWord<T>(words[index]);
    }
    // `absent` if the command has no parameter of that role, kind or name.
    template <class T = GLuint>
    T get(auto which, T absent = {}) const {
        const auto index = command().find(which);
        return index ? at<T>(*index) : absent;
    }
};

// Calls a function that has the command's signature.
Word invoke(Id id, void* function, const Word* words);

// The C types behind gl_entries.inc.
namespace machine {
using Void = void;
using Char = char;
using Bool = std::uint8_t;
using I8 = std::int8_t;
using U8 = std::uint8_t;
using I16 = std::int16_t;
using U16 = std::uint16_t;
using I32 = std::int32_t;
using U32 = std::uint32_t;
using Enum = std::uint32_t;
using Mask = std::uint32_t;
using I64 = std::int64_t;
using U64 = std::uint64_t;
using Size = std::intptr_t;
using Float = float;
using Double = double;
using Handle = std::uintptr_t;
} // namespace machine

} // namespace stillframe::gl
