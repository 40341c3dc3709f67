#include "wrappers/cl/simulator/value_text.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

constexpr std::size_t longestText = 200;
constexpr std::size_t mostPartsListed = 64;
constexpr std::size_t longestList = 4000;

} // namespace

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
