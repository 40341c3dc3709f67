#include "player/shaders/trace/values.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::tracing {
namespace {

using Kind = Type::Kind;
using ScalarView = std::span<const std::optional<std::uint64_t>>;

std::string scalarText(Kind kind, std::optional<std::uint64_t> bits) {
    if (!bits)
        return "?";
    if (kind == Kind::Bool)
        return *bits != 0 ? "true" : "false";
    if (kind == Kind::Int64 || kind == Kind::Uint64)
        return kind == Kind::Int64 ? fmt::to_string(std::int64_t(*bits)) : fmt::to_string(*bits);
    const double number = numberOf(kind, *bits);
    if (std::isnan(number))
        return "nan";
    return kind == Kind::Float ? fmt::to_string(float(number)) : fmt::to_string(number);
}

protocol::ShaderVariable describeNext(const std::string& path, const Type& type, ScalarView& rest) {
    protocol::ShaderVariable variable{originalName(path), originalName(type.name())};
    const bool vector = type.isNumeric() && type.columns == 1;
    const bool members = type.kind == Kind::Struct;
    const std::size_t count = vector ? type.rows : members ? type.parts.size() : type.elements();
    for (std::size_t at = 0; at < count; ++at) {
        variable.value += at == 0 ? "" : ", ";
        if (vector) {
            variable.value += scalarText(type.kind, rest.front());
            rest = rest.subspan(1);
            continue;
        }
        const Selector selector{members ? Selector::Kind::Member : Selector::Kind::Index, at};
        const Type inner = select(type, selector);
        const std::string& value =
            variable.parts.emplace_back(describeNext(path + textOf(type, selector), inner, rest))
                .value;
        variable.value += type.isNumeric() || inner.scalars() == 1 ? value : '(' + value + ')';
    }
    return variable;
}

} // namespace

Scalars takeScalars(const Type& type, std::span<const std::uint32_t>& words) {
    Scalars scalars;
    if (!type.isNumeric()) {
        for (const Leaf& leaf : leavesOf("", type))
            for (const auto& scalar : takeScalars(leaf.type, words))
                scalars.push_back(scalar);
        return scalars;
    }
    const std::size_t size = type.wordsPerScalar();
    for (std::size_t left = type.scalars(); left > 0; --left, words = words.subspan(size))
        scalars.emplace_back(words[0] | (size == 2 ? std::uint64_t{words[1]} << 32 : 0));
    return scalars;
}

double numberOf(Kind kind, std::uint64_t bits) {
    switch (kind) {
    case Kind::Float:
        return std::bit_cast<float>(std::uint32_t(bits));
    case Kind::Double:
        return std::bit_cast<double>(bits);
    case Kind::Int:
        return std::int32_t(bits);
    case Kind::Int64:
        return double(std::int64_t(bits));
    default:
        return double(bits);
    }
}

bool allFinite(const Type& type, const Scalars& scalars) {
    auto scalar = scalars.begin();
    for (const Leaf& leaf : leavesOf("", type))
        for (std::size_t left = leaf.type.scalars(); left > 0; --left)
            if (!std::isfinite(numberOf(leaf.type.kind, scalar++->value_or(0))))
                return false;
    return true;
}

protocol::ShaderVariable describe(const std::string& path, const Type& type,
                                  const Scalars& scalars) {
    if (scalars.empty())
        return {originalName(path), originalName(type.name()), "?"};
    ScalarView rest(scalars);
    return describeNext(path, type, rest);
}

protocol::ComparedOutput compare(const Output& traced, const Scalars& real, double tolerance) {
    using protocol::Match;
    const Type& type = traced.leaf.type;
    const bool rounds = type.kind == Kind::Float || type.kind == Kind::Double;
    double largest = 0;
    for (const auto& bits : traced.scalars)
        if (const double number = numberOf(type.kind, bits.value_or(0)); std::isfinite(number))
            largest = std::max(largest, std::abs(number));
    Match match = Match::Equal;
    Scalars shown = real;
    for (std::size_t at = 0; at < real.size(); ++at) {
        const auto& ours = traced.scalars.at(at);
        const auto& theirs = real[at];
        if (!ours || !theirs) {
            shown[at].reset();
            continue;
        }
        const double a = numberOf(type.kind, *ours);
        const double b = numberOf(type.kind, *theirs);
        if (*ours != *theirs && !(rounds && (a == b || (std::isnan(a) && std::isnan(b)))))
            match =
                std::max(match, rounds && std::abs(a - b) <= tolerance * largest ? Match::Close
                                                                                 : Match::Differs);
    }
    return {match, originalName(traced.leaf.path), describe("", type, traced.scalars).value,
            describe("", type, shown).value};
}

} // namespace stillframe::tracing
