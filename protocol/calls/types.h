// An API's calls and structures as tables, which are generated from its registry. A call is a
// structure of its arguments and its result. Constant data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

namespace stillframe::protocol::calls {

enum class Kind : std::uint8_t {
    Unsigned,
    Signed,
    Float,
    Size, // as wide as a pointer in memory, and 8 bytes when stored
    Enum,
    Flags,
    Handle, // 8 bytes when stored
    Bytes,  // such as a union that nothing chooses among
    Struct,
    Chain, // any of the structures that are its members, which are sorted by their tags
};

enum class Shape : std::uint8_t {
    Inline,  // `count` values
    Pointer, // to `length` values, or to one
    Text,
    Texts,
    InlineText,
    Tag,     // says which structure this is
    Next,    // leads to a structure of the chain
    Omitted, // is not stored, and reads back as zero
    Choice,  // one member of a union, which is there if it is valid
};

struct Constant {
    const char* name;
    std::uint64_t value;
};

struct Type;

struct Member {
    enum Mark : std::uint8_t {
        Watched = 1, // a Translator sees its values
        Required = 2,
        Output = 4,
        FirstOwn = 8, // this bit and those above are the API's
    };

    const char* name;
    const Type* type;
    std::uint16_t offset = 0;
    Shape shape = Shape::Inline;
    std::uint8_t marks = 0;
    std::uint16_t count = 1;
    // Both take the structure that it is a member of.
    std::uint64_t (*length)(const void*) = nullptr;
    bool (*isValid)(const void*) = nullptr; // or else it may hold anything

    bool has(std::uint8_t mark) const { return (marks & mark) != 0; }
};

struct Type {
    const char* name;
    Kind kind;
    std::uint32_t size;
    bool plain = false;     // it is stored as it lies in memory, on any machine
    std::uint32_t tag = 0;  // of a structure in a chain; of a handle, the API's number for its sort
    std::uint8_t marks = 0; // the API's
    std::span<const Member> members;
    std::span<const Constant> constants;

    const Type* chained(std::uint32_t wanted) const {
        const auto tagOf = [](const Member& one) { return one.type->tag; };
        const auto found = std::ranges::lower_bound(members, wanted, {}, tagOf);
        return found != members.end() && tagOf(*found) == wanted ? found->type : nullptr;
    }
};

// What each structure of a chain starts with.
struct Link {
    std::uint32_t tag;
    const Link* next;
};

template <class T>
T valueAt(const void* place) {
    T value;
    std::memcpy(&value, place, sizeof value); // NOLINT(bugprone-sizeof-expression)
    return value;
}

} // namespace stillframe::protocol::calls
