// A module as text, and text as a module. The player's thread.
#pragma once

#include "player/shaders/spirv/compiling.h"
#include "player/shaders/spirv/module.h"

namespace stillframe::spirv {

// The text that a shader is stepped through: its source, if it carries that with its lines, or else
// its disassembly.
struct Listing {
    struct Place {
        std::uint32_t source = 0;
        std::uint32_t line = 0; // 0 for none
    };

    Listing(const Module& module, const Words& words);

    bool isSource = false;
    std::string language; // of the sources
    std::vector<std::string> sources;
    std::string disassembly;
    std::vector<Place> places;        // of each instruction
    std::map<Id, std::string> labels; // as the disassembly calls its results
    // What a debug instruction gives a variable of the source: the value, and the name.
    std::map<std::size_t, std::pair<Id, std::string>> assignments;

    std::vector<std::string> texts() const { return isSource ? sources : std::vector{disassembly}; }
};

// Throws CompileError.
Words assemble(const std::string& text, std::uint32_t version);
// Empty if it is sound.
std::string findFault(const Words& words);

} // namespace stillframe::spirv
