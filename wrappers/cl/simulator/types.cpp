#include "wrappers/cl/simulator/types.h"

#include "base/format.h"

#include <algorithm>
#include <bit>

namespace stillframe::cl {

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

} // namespace stillframe::cl
