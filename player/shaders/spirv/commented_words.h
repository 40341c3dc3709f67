// A module as text that a C compiler takes for its words, and a person for its code. Any thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stillframe::spirv {

// A line for each instruction: its disassembly as a comment, and then its words.
std::string commentedWords(std::span<const std::uint32_t> words);

} // namespace stillframe::spirv
