#include "protocol/calls/call_code.h"

#include "base/c_text.h"
#include "protocol/calls/call_text.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::protocol::calls {
namespace {

using Place = const std::uint8_t*;

bool isZero(Place place, std::size_t size) {
    return std::all_of(place, place + size, [](std::uint8_t byte) { return byte == 0; });
}

// Whether a member of a union gives all its bytes back, once it has been written as C.
bool holdsAll(const Member& member, const Type& whole, Place place) {
    if (member.type->size * member.count != whole.size)
        return false;
    for (std::size_t at = 0; member.type->kind == Kind::Float && at < whole.size; at += 4)
        if (const auto value = valueAt<float>(place + at); value != 0 && !std::isnormal(value))
            return false;
    return true;
}

class Coder {
public:
    explicit Coder(Dialect& dialect) : m_dialect(dialect) {}

    std::string member(const Member& member, Place owner) {
        const Place place = owner + member.offset;
        switch (member.shape) {
        case Shape::Tag:
            return m_dialect.tagName(valueAt<std::uint32_t>(place));
        case Shape::Next:
            return link(*member.type, valueAt<const Link*>(place));
        case Shape::Omitted:
            return "0";
        case Shape::InlineText:
            return base::cString(reinterpret_cast<const char*>(place));
        case Shape::Text:
            return text(valueAt<const char*>(place));
        case Shape::Pointer:
        case Shape::Texts:
            return pointer(member, valueAt<Place>(place),
                           member.length != nullptr ? member.length(owner) : 1);
        default:
            return member.count > 1 ? list(member, place, member.count) : value(member, place);
        }
    }

private:
    static std::string text(const char* letters) {
        return letters != nullptr ? base::cString(letters) : "NULL";
    }

    std::string link(const Type& chain, const Link* next) {
        if (next == nullptr)
            return "NULL";
        const Type& type = *chain.chained(next->tag);
        return fmt::format("&({}){}", type.name, structure(type, reinterpret_cast<Place>(next)));
    }

    std::string pointer(const Member& member, Place first, std::uint64_t count) {
        if (first == nullptr || count == 0)
            return "NULL";
        if (member.has(Member::Output))
            return '&' + m_dialect.handle(member, 0);
        if (member.type->kind != Kind::Bytes || member.type->size == 1)
            if (std::optional<std::string> special = m_dialect.special(first))
                return *special;
        if (member.shape == Shape::Texts)
            return "(const char *[])" + list(member, first, count);
        if (member.type->kind == Kind::Bytes && member.type->size == 1)
            return m_dialect.data({first, std::size_t(count)});
        const std::string type = m_dialect.typeName(*member.type);
        if (member.length == nullptr && !member.type->members.empty())
            return fmt::format("&({}){}", type, value(member, first));
        return fmt::format("({}[]){}", type, list(member, first, count));
    }

    std::string list(const Member& member, Place first, std::uint64_t count) {
        std::vector<std::string> items;
        for (std::uint64_t at = 0; at < count; ++at)
            items.push_back(member.shape == Shape::Texts
                                ? text(valueAt<const char*>(first + at * sizeof(char*)))
                                : value(member, first + at * member.type->size));
        return fmt::format("{{{}}}", fmt::join(items, ", "));
    }

    std::string structure(const Type& type, Place place) {
        std::vector<std::string> items;
        for (const Member& one : type.members) {
            if (one.shape == Shape::Choice)
                throw WireError(std::string(type.name) + " cannot be written as C");
            if (one.shape == Shape::Omitted ||
                (one.shape == Shape::Inline && one.type->kind != Kind::Enum &&
                 isZero(place + one.offset, std::size_t(one.type->size) * one.count)))
                continue;
            if (const std::string code = member(one, place); code != "NULL")
                items.push_back(fmt::format(".{} = {}", one.name, code));
        }
        // A bare 0 for a first member that is a structure would want more braces.
        if (const Member& first = type.members.front(); items.empty())
            items.push_back(fmt::format(".{} = {}", first.name, member(first, place)));
        return fmt::format("{{{}}}", fmt::join(items, ", "));
    }

    std::string unionOf(const Type& type, Place place) {
        if (std::optional<std::string> special = m_dialect.special(place))
            return *special;
        for (const Member& one : type.members)
            if (holdsAll(one, type, place))
                return fmt::format("{{.{} = {}}}", one.name, member(one, place));
        throw WireError(std::string(type.name) + " cannot be written as C");
    }

    std::string value(const Member& member, Place place) {
        const Type& type = *member.type;
        if (type.kind == Kind::Struct)
            return structure(type, place);
        if (type.kind == Kind::Bytes)
            return unionOf(type, place);
        if (type.kind == Kind::Float)
            return type.size == 4 ? base::cNumber(valueAt<float>(place))
                                  : base::cNumber(valueAt<double>(place));
        std::uint64_t bits = 0;
        std::memcpy(&bits, place, type.size);
        if (type.kind == Kind::Handle)
            return m_dialect.handle(member, bits);
        const std::string code = textOfScalar(type, bits);
        return bits > INT64_MAX && code == std::to_string(bits) ? code + 'u' : code;
    }

    Dialect& m_dialect;
};

} // namespace

std::string codeOfArguments(const Type& call, const void* arguments, Dialect& dialect) {
    std::vector<std::string> items;
    for (const Member& member : call.members) {
        if (member.shape == Shape::Inline && member.has(Member::Output))
            continue;
        const std::string code = codeOfMember(member, arguments, dialect);
        items.push_back(code.starts_with('{') ? '(' + dialect.typeName(*member.type) + ')' + code
                                              : code);
    }
    return fmt::to_string(fmt::join(items, ", "));
}

std::string codeOfMember(const Member& member, const void* owner, Dialect& dialect) {
    return Coder(dialect).member(member, static_cast<Place>(owner));
}

} // namespace stillframe::protocol::calls
