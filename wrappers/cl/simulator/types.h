// The types of a kernel's variables, and values of them, also as the user reads them. Plain values.
#pragma once

#include "wrappers/cl/protocol/kernel_data.h"

#include <algorithm>
#include <functional>

namespace stillframe::cl {

// As the compiler numbers them.
enum class Space : std::uint8_t { Private, Global, Constant, Local };

inline const char* spaceName(Space space) {
    constexpr const char* names[] = {"private", "global", "constant", "local"};
    return names[static_cast<int>(space)];
}

struct Type {
    enum class Kind : std::uint8_t {
        Signed,
        Unsigned,
        Float,
        Pointer,
        Array,
        Vector,
        Struct,
        Opaque
    };
    struct Member {
        std::string name;
        const Type* type;
        std::size_t offset;
    };

    Kind kind = Kind::Opaque;
    std::string name;
    std::size_t size = 0;
    const Type* element = nullptr; // of a pointer, an array or a vector
    std::size_t count = 0;
    Space space = Space::Private; // that a pointer leads into
    std::vector<Member> members;

    bool isNumber() const { return kind <= Kind::Float; }
    // A struct's members, or else the elements.
    std::size_t partCount() const { return kind == Kind::Struct ? members.size() : count; }
    Member part(std::size_t at) const;
};

inline const Type byteType{Type::Kind::Unsigned, "uchar", 1};

struct Value {
    const Type* type = nullptr;
    protocol::Bytes bytes;
    std::vector<bool> unset; // for each byte; empty if all have been given a value

    bool isSet() const { return std::ranges::find(unset, true) == unset.end(); }
    Value part(const Type::Member& member) const;
    // Both only for a number or a pointer.
    std::int64_t integer() const;
    double real() const;
};

using PointerNamer = std::function<std::string(const Type& pointer, std::uint64_t address)>;

// On one line, cut short if it is long. `namer` may be empty.
std::string valueText(const Value& value, const PointerNamer& namer);
// The value, then its members and first elements.
void listValue(std::vector<protocol::Variable>& list, const std::string& name, const Value& value,
               const PointerNamer& namer, std::uint32_t depth = 0);

} // namespace stillframe::cl
