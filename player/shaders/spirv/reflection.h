// What an entry point uses and does, and its types as GLSL would call them. Any thread.
#pragma once

#include "player/shaders/spirv/module.h"
#include "player/shaders/trace/values.h"

namespace stillframe::spirv {

// Numbers of 8 and 16 bits count as 32, and an address as a uint64_t.
tracing::Type typeOf(const Module& module, Id type);

struct Variable {
    Id id = 0;
    Id type = 0; // of one element, for an array of descriptors
    std::string name;
    spv::StorageClass storage{};
    std::optional<std::uint32_t> location;
    std::uint32_t set = 0;
    std::optional<std::uint32_t> binding;
    std::optional<std::uint32_t> elements; // of an array of descriptors; 0 if the set decides
    bool isIndexedFreely = false;          // by anything but constants
    bool isPassedOn = false;               // as a whole, to a function
    std::vector<std::uint32_t> constantIndices;
    bool written = false;
    bool read = false;
};

struct Interface {
    explicit Interface(const Module& module);

    std::vector<Variable> variables; // those that it uses, outside of functions
    bool discards = false;
    bool stores = false; // to anything that outlasts it, but for its outputs
    bool storesByAddress = false;
    bool usesAtomics = false;
    bool setsDepth = false;
    bool clips = false;
    bool testsEarly = false;
    std::uint32_t inputLocations = 0; // one past the last that is declared
    std::uint32_t outputLocations = 0;
};

// Whether what is written there is seen after the draw.
bool outlastsDraw(spv::StorageClass storage);

// A scalar, a vector or a matrix in a buffer.
struct Field {
    std::string path;
    tracing::Type type;
    std::uint32_t scalarBytes = 4;
    std::vector<std::uint64_t> offsets; // of each scalar, column by column
    Id pointee = 0;                     // if it is an address: the type that lies there

    std::uint64_t end() const;
    // Those that lie past the bytes are not set.
    tracing::Scalars readFrom(std::span<const std::uint8_t> bytes) const;
};

// As far as `size` bytes reach. An array gives its first 256 elements.
std::vector<Field> fieldsOf(const Module& module, Id block, std::uint64_t size);

} // namespace stillframe::spirv
