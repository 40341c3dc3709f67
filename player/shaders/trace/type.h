// GLSL's types, and the way from a variable to a part of it. Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stillframe::tracing {

struct Type {
    // Opaque stands for all whose value cannot be read, such as a sampler.
    enum class Kind : std::uint8_t {
        Bool,
        Int,
        Uint,
        Float,
        Double,
        Int64,
        Uint64,
        Struct,
        Array,
        Opaque
    };
    Kind kind = Kind::Opaque;
    std::size_t rows = 1;
    std::size_t columns = 1;
    std::size_t length = 0;  // of an array; 0 if only the buffer decides
    std::vector<Type> parts; // a struct's members, or an array's element
    std::string tag;         // the name of a struct or an opaque type
    std::string field;       // its own name, as a member

    bool isNumeric() const { return kind < Kind::Struct; } // a scalar, a vector or a matrix
    std::size_t wordsPerScalar() const { return kind >= Kind::Double ? 2 : 1; }
    std::size_t scalars() const;
    std::size_t words() const; // of 32 bits
    std::string name() const;
    // What an index picks from: an array's elements, a matrix's columns or a vector's components.
    std::size_t elements() const;
    Type element() const;
};

struct Selector {
    enum class Kind : std::uint8_t { Member, Index, ComputedIndex, Swizzle };
    Kind kind = Kind::Index;
    std::size_t index = 0; // of the member or element; for a computed one, the token of its `[`
    std::vector<std::size_t> components;

    bool operator==(const Selector&) const = default;
};

Type select(const Type& type, const Selector& selector);
// Such as ".xy" or "[2]". Not for a computed index.
std::string textOf(const Type& type, const Selector& selector);
// The selectors that such a text stands for. Empty if the type has no such part.
std::optional<std::vector<Selector>> readSelectors(const Type& type, std::string_view text);

// The numeric parts, in the order of their words.
struct Leaf {
    std::string path;
    Type type;
};
std::vector<Leaf> leavesOf(const std::string& path, const Type& type);

// For a name that a later version of the language has taken. Users are never shown it.
constexpr std::string_view renamingPrefix = "sfOld_";
std::string originalName(std::string path);

} // namespace stillframe::tracing

namespace stillframe::glsl {
using namespace tracing;
}
