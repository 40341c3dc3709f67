#include "player/debug/typed_values.h"

#include "player/player_loop.h"

#include <cfloat>
#include <cmath>
#include <fmt/format.h>
#include <regex>

namespace stillframe::player {
namespace {

using Kind = ValueType::Kind;
using Numbers = std::vector<TypedNumber>;

constexpr std::string_view separators = " \t\r\n,;";
constexpr std::string_view openers = "({[";
constexpr std::string_view closers = ")}]";
constexpr std::size_t longestValue = 2048; // which also limits the nesting

std::optional<TypedNumber> numberIn(const std::string& word) {
    static const std::regex form(R"((~?)([+-]?(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|)"
                                 R"(inf(?:inity)?|nan))(?:l?f|u?l?))",
                                 std::regex::icase);
    std::smatch match;
    if (!std::regex_match(word, match, form))
        return std::nullopt;
    static const std::regex octal(R"(~?[+-]?0\d+u?l?)", std::regex::icase);
    if (std::regex_match(word, octal))
        throw BadRequest(fmt::format(
            "'{}' is octal in a shader, but may be meant as decimal. Leave out the leading zero.",
            word));
    errno = 0;
    // The player never leaves the C locale.
    const TypedNumber number = std::strtold(match[2].str().c_str(), nullptr);
    if (errno == ERANGE)
        throw BadRequest(fmt::format("'{}' is beyond any type's range. Check its exponent.", word));
    return match[1].length() != 0 ? -number - 1 : number;
}

// A constructor's numbers, with one alone filling a vector or a matrix's diagonal.
Numbers constructed(const std::string& name, Numbers given) {
    static const std::regex form(R"((?:(?:[biud]|[iu]64)?vec|d?(mat)|bool|u?int(?:64_t)?|float|)"
                                 R"(double)(?:([234])(?:x([234]))?)?)");
    std::smatch match;
    if (!std::regex_match(name, match, form))
        throw BadRequest(fmt::format("'{}' is no constructor, and nothing is computed. Write "
                                     "numbers, or a constructor such as vec4(1, 0, 0, 1).",
                                     name));
    const bool isMatrix = match[1].matched || match[3].matched;
    const std::size_t columns = match[2].matched ? std::stoul(match[2]) : 1;
    const std::size_t rows = match[3].matched ? std::stoul(match[3]) : isMatrix ? columns : 1;
    if (given.size() == 1) {
        const TypedNumber only = given[0];
        given.assign(columns * rows, isMatrix ? 0 : only);
        for (std::size_t at = 0; at < std::min(columns, rows); ++at)
            given[at * rows + at] = only;
    }
    if (given.size() != columns * rows)
        throw BadRequest(fmt::format("{} takes {} values or one, not {}. Separate them by commas.",
                                     name, columns * rows, given.size()));
    return given;
}

class Reader {
public:
    Reader(const protocol::Experiment& experiment, const ValueType& type,
           const Vocabulary& valueNamed)
        : m_name(experiment.name), m_type(type), m_valueNamed(valueNamed),
          m_rest(experiment.value) {}

    // Up to that bracket, or with none to the end.
    Numbers list(char closer = 0) {
        Numbers numbers;
        for (skip(separators); !m_rest.empty() && !startsWithOneOf(closers); skip(separators)) {
            if (m_rest.starts_with('|') && !numbers.empty())
                addFlags(numbers.back());
            else
                std::ranges::copy(item(), std::back_inserter(numbers));
        }
        if ((m_rest.empty() ? 0 : m_rest[0]) != closer)
            throw BadRequest("the value's brackets do not match. Close each that is opened.");
        m_rest.remove_prefix(m_rest.empty() ? 0 : 1);
        return numbers;
    }

private:
    bool startsWithOneOf(std::string_view letters) const {
        return !m_rest.empty() && letters.find(m_rest[0]) != letters.npos;
    }

    void skip(std::string_view letters) {
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(letters), m_rest.size()));
    }

    void addFlags(TypedNumber& flags) {
        skip("| ");
        const Numbers more = m_rest.empty() || startsWithOneOf(",;)}]") ? Numbers() : item();
        const auto isFlags = [](TypedNumber one) {
            return one >= 0 && one < 0x1p63L && one == std::floor(one);
        };
        if (more.size() != 1 || !isFlags(flags) || !isFlags(more[0]))
            throw BadRequest(
                "'|' must stand between two flags. Write them as FD/Pipeline shows them.");
        flags = TypedNumber(std::uint64_t(flags) | std::uint64_t(more[0]));
    }

    Numbers bracketed() {
        const char closer = closers[openers.find(m_rest[0])];
        m_rest.remove_prefix(1);
        return list(closer);
    }

    Numbers item() {
        std::string word;
        for (; !m_rest.empty() && !startsWithOneOf(separators) && !startsWithOneOf(openers) &&
               !startsWithOneOf(closers) && !m_rest.starts_with('|');
             m_rest.remove_prefix(1))
            word += m_rest[0];
        if (word.empty() && !startsWithOneOf(openers))
            throw BadRequest("a value is missing. Write values as FD/Pipeline shows them.");
        if (word.empty())
            return bracketed();
        if (const std::optional<TypedNumber> number = numberIn(word))
            return {*number};
        skip(" ");
        return m_rest.starts_with('(') ? constructed(word, bracketed()) : Numbers{named(word)};
    }

    TypedNumber named(const std::string& word) const {
        const std::optional<double> value = m_valueNamed(word);
        if (!value)
            throw BadRequest(fmt::format("'{}' is neither a number nor a name that the API has. "
                                         "Write values as FD/Pipeline shows them.",
                                         word));
        // Or "red" would set a colour to 6403.
        if (!m_type.takesEnums && *value > 1)
            throw BadRequest(fmt::format("{} takes numbers, and '{}' is an enum. Write a number.",
                                         m_name, word));
        return *value;
    }

    const std::string& m_name;
    const ValueType& m_type;
    const Vocabulary& m_valueNamed;
    std::string_view m_rest;
};

TypedNumber fitted(const std::string& name, const ValueType& type, TypedNumber number) {
    const auto refuse = [&](const std::string& remedy) {
        return BadRequest(fmt::format("{} cannot hold {}. Give {}.", name, double(number), remedy));
    };
    if (type.kind == Kind::Float) {
        const double largest = type.bits == 32 ? FLT_MAX : DBL_MAX;
        // The largest float's usual digits lie just above it.
        if (std::isfinite(number) && std::abs(number) > largest * (1 + 1e-8L))
            throw refuse(fmt::format("a number of at most {:.2g}, or inf", largest));
        return number;
    }
    if (type.kind == Kind::Bool && number != 0 && number != 1)
        throw refuse("true or false");
    const TypedNumber span = std::ldexp(1.0L, type.bits);
    const TypedNumber lowest = type.kind == Kind::Signed ? -span / 2 : 0;
    const TypedNumber value = type.isMask && number < lowest ? number + span : number;
    if (value != std::floor(value) || value < lowest || value >= lowest + span)
        throw refuse(
            fmt::format("a whole number from {:.0f} to {:.0f}", lowest, lowest + span - 1));
    return value;
}

} // namespace

Numbers readValues(const protocol::Experiment& experiment, const ValueType& type,
                   const Vocabulary& valueNamed) {
    if (experiment.value.size() > longestValue)
        throw BadRequest(fmt::format("the value is too long. Keep to {} bytes.", longestValue));
    Numbers numbers = Reader(experiment, type, valueNamed).list();
    if (numbers.size() != type.count)
        throw BadRequest(fmt::format("{} takes {} value{}, not {}. Separate them by commas, and "
                                     "write decimals with a point.",
                                     experiment.name, type.count, type.count == 1 ? "" : "s",
                                     numbers.size()));
    for (TypedNumber& number : numbers)
        number = fitted(experiment.name, type, number);
    return numbers;
}

} // namespace stillframe::player
