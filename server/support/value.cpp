#include "server/support/value.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <charconv>

namespace stillframe::server {
namespace {

bool readWhole(std::string_view text, auto& number, auto... base) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base...);
    return result.ec == std::errc() && result.ptr == end;
}

} // namespace

Value::Value(std::string name, std::string_view text)
    : m_name(std::move(name)), m_text(trimmed(text)) {}

bool Value::boolean() const {
    if (sameName(m_text, "True") || m_text == "1")
        return true;
    if (sameName(m_text, "False") || m_text == "0")
        return false;
    reject("True, False, 1 or 0");
}

double Value::number(double lowest, double highest) const {
    double number = 0;
    if (!readWhole(m_text, number) || !(number >= lowest && number <= highest))
        reject(fmt::format("a number from {} to {}, with a point for decimals", lowest, highest));
    return number + 0.0; // no negative zero
}

std::uint64_t Value::integer(std::uint64_t lowest, std::uint64_t highest) const {
    const bool hexadecimal = sameName(m_text.substr(0, 2), "0x");
    std::uint64_t number = 0;
    if (readWhole(m_text.substr(hexadecimal ? 2 : 0), number, hexadecimal ? 16 : 10) &&
        number >= lowest && number <= highest)
        return number;
    reject(highest == std::numeric_limits<std::uint64_t>::max()
               ? fmt::format("a whole number from {} up", lowest)
               : fmt::format("a whole number from {} to {}", lowest, highest));
}

std::vector<Value> Value::list(char separator) const {
    std::vector<Value> values;
    for (const std::string& text : split(m_text, separator))
        values.emplace_back(m_name, text);
    return values;
}

void Value::reject(std::string_view wanted) const {
    throw Error(Fault::BadValue, "{} cannot be '{}'. Give {}.", m_name, m_text, wanted);
}

} // namespace stillframe::server
