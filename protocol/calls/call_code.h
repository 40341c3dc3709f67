// A decoded call or structure as C, on one line. Any thread.
#pragma once

#include "protocol/calls/types.h"
#include "protocol/data/wire.h"

namespace stillframe::protocol::calls {

// What the tables do not say of an API's C.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual std::string typeName(const Type& type) = 0;
    virtual std::string tagName(std::uint32_t tag) = 0;
    // The variable that holds it. For an output, the one that is to get it.
    virtual std::string handle(const Member& member, std::uint64_t number) = 0;
    // A pointer to those bytes.
    virtual std::string data(ByteView bytes) = 0;
    // In place of the usual code for what lies there, or of a pointer to it.
    virtual std::optional<std::string> special(const void* /*place*/) { return std::nullopt; }
};

// With commas between them, and without the brackets.
std::string codeOfArguments(const Type& call, const void* arguments, Dialect& dialect);
// Members that are zero are left out.
std::string codeOfMember(const Member& member, const void* owner, Dialect& dialect);

} // namespace stillframe::protocol::calls
