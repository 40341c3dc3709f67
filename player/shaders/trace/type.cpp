#include "player/shaders/trace/type.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>

namespace stillframe::tracing {
namespace {

std::optional<Selector> readField(const Type& type, std::string_view word) {
    if (type.kind == Type::Kind::Struct) {
        const auto member = std::ranges::find(type.parts, word, &Type::field);
        if (member == type.parts.end())
            return std::nullopt;
        return Selector{Selector::Kind::Member, std::size_t(member - type.parts.begin())};
    }
    if (!type.isNumeric() || type.columns > 1 || word.empty() || word.size() > 4)
        return std::nullopt;
    Selector swizzle{Selector::Kind::Swizzle};
    for (const char letter : word) {
        const std::size_t at = std::string_view("xyzwrgbastpq").find(letter);
        if (at == std::string_view::npos || at % 4 >= type.rows)
            return std::nullopt;
        swizzle.components.push_back(at % 4);
    }
    return swizzle;
}

std::optional<Selector> readIndex(const Type& type, std::string_view word) {
    Selector selector;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), selector.index);
    const bool unbounded = type.kind == Type::Kind::Array && type.length == 0;
    if (error != std::errc() || std::string_view(end, word.end()) != "]" ||
        (selector.index >= type.elements() && !unbounded))
        return std::nullopt;
    return selector;
}

} // namespace

std::size_t Type::scalars() const {
    std::size_t sum = isNumeric() ? rows * columns : 0;
    for (const Type& part : parts)
        sum += part.scalars();
    return kind == Kind::Array ? sum * length : sum;
}

std::size_t Type::words() const {
    std::size_t sum = isNumeric() ? rows * columns * wordsPerScalar() : 0;
    for (const Type& part : parts)
        sum += part.words();
    return kind == Kind::Array ? sum * length : sum;
}

std::string Type::name() const {
    if (kind == Kind::Array) {
        std::string inner = parts[0].name();
        return inner.insert(std::min(inner.find('['), inner.size()),
                            length == 0 ? "[]" : fmt::format("[{}]", length));
    }
    if (!isNumeric())
        return tag;
    constexpr std::array scalarNames{"bool",   "int",     "uint",    "float",
                                     "double", "int64_t", "uint64_t"};
    constexpr std::array prefixes{"b", "i", "u", "", "d", "i64", "u64"};
    const char* prefix = prefixes.at(std::size_t(kind));
    if (columns > 1)
        return columns == rows ? fmt::format("{}mat{}", prefix, rows)
                               : fmt::format("{}mat{}x{}", prefix, columns, rows);
    return rows > 1 ? fmt::format("{}vec{}", prefix, rows) : scalarNames.at(std::size_t(kind));
}

std::size_t Type::elements() const {
    if (kind == Kind::Array)
        return length;
    if (columns > 1)
        return columns;
    return rows > 1 ? rows : 0;
}

Type Type::element() const {
    return kind == Kind::Array ? parts[0] : Type{kind, columns > 1 ? rows : 1};
}

Type select(const Type& type, const Selector& selector) {
    if (selector.kind == Selector::Kind::Member)
        return type.parts.at(selector.index);
    if (selector.kind == Selector::Kind::Swizzle)
        return {type.kind, selector.components.size()};
    return type.element();
}

std::string textOf(const Type& type, const Selector& selector) {
    if (selector.kind == Selector::Kind::Member)
        return '.' + type.parts.at(selector.index).field;
    if (selector.kind != Selector::Kind::Swizzle)
        return fmt::format("[{}]", selector.index);
    std::string text = ".";
    for (const std::size_t component : selector.components)
        text += "xyzw"[component];
    return text;
}

std::optional<std::vector<Selector>> readSelectors(const Type& type, std::string_view text) {
    std::vector<Selector> selectors;
    for (Type part = type; !text.empty();) {
        const std::size_t end = std::min(text.find_first_of(".[", 1), text.size());
        const std::optional<Selector> next =
            (text[0] == '.' ? readField : readIndex)(part, text.substr(1, end - 1));
        if (!next)
            return std::nullopt;
        part = select(part, selectors.emplace_back(*next));
        text.remove_prefix(end);
    }
    return selectors;
}

std::vector<Leaf> leavesOf(const std::string& path, const Type& type) {
    if (type.isNumeric())
        return {{path, type}};
    std::vector<Leaf> leaves;
    const bool array = type.kind == Type::Kind::Array;
    for (std::size_t at = 0; at < (array ? type.length : type.parts.size()); ++at) {
        const Selector selector{array ? Selector::Kind::Index : Selector::Kind::Member, at};
        for (Leaf& leaf : leavesOf(path + textOf(type, selector), select(type, selector)))
            leaves.push_back(std::move(leaf));
    }
    return leaves;
}

std::string originalName(std::string path) {
    for (std::size_t at = 0; (at = path.find(renamingPrefix, at)) != std::string::npos;)
        path.erase(at, renamingPrefix.size());
    return path;
}

} // namespace stillframe::tracing
