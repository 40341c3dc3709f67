// The places in a shader at which a trace records something. Any thread.
#pragma once

#include "player/shaders/spirv/editor.h"
#include "player/shaders/spirv/text.h"

namespace stillframe::spirv {

struct Site {
    enum class Kind : std::uint8_t { Input, Output, Sets, Tests, Calls, Enters, Returns, Discards };

    Kind kind = Kind::Sets;
    std::size_t position = 0; // of the instruction before which it is recorded
    Listing::Place place;
    std::string function;
    // Its parts lie around the indices that are computed.
    std::vector<std::string> path{""};
    Words indices;
    Id value = 0;
    bool loads = false; // the value is a pointer to it
    tracing::Type type;
    std::uint32_t local = 0;
    bool setsOutput = false;

    bool hasValue() const { return type.scalars() != 0 && type.scalars() <= mostScalars; }
};

// Whether its inputs or its outputs are arrays, with an element for each vertex.
bool takesPrimitives(const Module& module);

// In the source, each assignment and test. In the disassembly, each result that is no mere copy
// too.
std::vector<Site> findSites(const Module& module, const Listing& listing);

// As the editor's code.
Words wordsOfSite(Editor& editor, const Site& site);

} // namespace stillframe::spirv
