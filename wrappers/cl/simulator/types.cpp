#include "wrappers/cl/simulator/types.h"

#include "protocol/data/inspection_data.h"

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
    const auto bits = std::uint32_t(integer());
    return type->size == 8   ? std::bit_cast<double>(integer())
           : type->size == 4 ? std::bit_cast<float>(bits)
                             : protocol::smallFloat(bits, 10);
}

} // namespace stillframe::cl
