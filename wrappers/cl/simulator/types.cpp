#include "wrappers/cl/simulator/types.h"

#include "base/format.h"

#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace stillframe::cl {
namespace {

constexpr std::size_t longestText = 200;
constexpr std::size_t mostPartsListed = 64;
constexpr std::size_t longestList = 4000;

} // namespace

Type::Member Type::part(std::size_t at) const {
    if (kind == Kind::Struct)
        return members[at];
    const std::string label = kind == Kind::Array ? '[' + std::to_string(at) + ']'
                              : count <= 4        ? std::string{"xyzw"[at]}
                                                  : std::string{'s', "0123456789abcdef"[at % 16]};
    return {label, element, at * element->size};
}

Value Value::part(const Type::Member& member) const {
    const std::size_t start = std::min(member.offset, bytes.size());
    const std::size_t end = std::min(start + member.type->size, bytes.size());
    Value piece{member.type, {bytes.begin() + start, bytes.begin() + end}};
    if (!unset.empty())
        piece.unset.assign(unset.begin() + start, unset.begin() + end);
    return piece;
}

std::int64_t Value::integer() const {
    std::uint64_t word = 0;
    const std::size_t size = std::clamp<std::size_t>(bytes.size(), 1, sizeof word);
    std::copy_n(bytes.begin(), std::min(size, bytes.size()),
                reinterpret_cast<std::uint8_t*>(&word));
    const std::size_t unused = 64 - 8 * size;
    return type->kind == Type::Kind::Signed ? std::int64_t(word << unused) >> unused : word;
}

double Value::real() const {
    if (type->kind != Type::Kind::Float)
        return type->kind == Type::Kind::Signed ? double(integer())
                                                : double(std::uint64_t(integer()));
    const auto word = std::bit_cast<std::array<std::uint8_t, 8>>(integer());
    return base::valueOf({'R', 0, std::uint32_t(8 * type->size), base::Encoding::Float},
                         word.data());
}

std::string valueText(const Value& value, const PointerNamer& namer) {
    using Kind = Type::Kind;
    const Type& type = *value.type;
    if (!value.unset.empty() && std::ranges::find(value.unset, false) == value.unset.end())
        return "<uninitialised>";
    if (type.kind == Kind::Opaque)
        return '<' + type.name + '>';
    if (type.kind >= Kind::Array) {
        std::string text;
        std::size_t at = 0;
        for (; at < type.partCount() && text.size() < longestText; ++at) {
            const Type::Member part = type.part(at);
            text += (at == 0 ? "" : ", ") + (type.kind == Kind::Struct ? part.name + " = " : "") +
                    valueText(value.part(part), namer);
        }
        text += at < type.partCount() ? ", ..." : "";
        return type.kind == Kind::Vector ? '(' + text + ')' : '{' + text + '}';
    }
    if (!value.isSet())
        return "<partly uninitialised>";
    if (type.kind == Kind::Float)
        return type.size == 8 ? fmt::format("{}", value.real())
                              : fmt::format("{}", float(value.real()));
    if (type.kind == Kind::Pointer)
        return value.integer() == 0 ? "NULL"
               : namer              ? namer(type, value.integer())
                                    : fmt::format("{:#x}", std::uint64_t(value.integer()));
    return type.kind == Kind::Signed ? std::to_string(value.integer())
                                     : std::to_string(std::uint64_t(value.integer()));
}

void listValue(std::vector<protocol::Variable>& list, const std::string& name, const Value& value,
               const PointerNamer& namer, std::uint32_t depth) {
    const Type& type = *value.type;
    list.push_back({name, type.name, valueText(value, namer), depth});
    for (std::size_t at = 0;
         at < std::min(type.partCount(), mostPartsListed) && list.size() < longestList; ++at)
        listValue(list, type.part(at).name, value.part(type.part(at)), namer, depth + 1);
}

} // namespace stillframe::cl
