#include "base/text.h"

#include <bit>
#include <iomanip>
#include <sstream>

namespace stillframe::base {
namespace {

// The length of the character that `text` starts with; 0 if it is malformed or a control.
std::size_t printableLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::size_t length = std::countl_one(lead);
    if (length == 0)
        return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    if (length == 1 || length > 4 || length > text.size())
        return 0;
    char32_t code = lead & (0x7fU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3f);
    }
    // Below these lie overlong forms and, for two bytes, the C1 controls that terminals obey.
    constexpr char32_t lowest[] = {0xa0, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool barredFromXml = code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < lowest[length - 2] || surrogate || barredFromXml ? 0 : length;
}

std::string escape(std::string_view text, std::string_view keptControls) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string escaped;
    escaped.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        const auto byte = static_cast<unsigned char>(text.front());
        if (length > 0)
            escaped += text.substr(0, length);
        else if (keptControls.find(text.front()) != std::string_view::npos)
            escaped += text.front();
        else
            escaped += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
        text.remove_prefix(length > 0 ? length : 1);
    }
    return escaped;
}

std::string inQuotes(const std::string& text, char escapeMark) {
    // A stream costs more to set up than most texts do to write.
    if (text.find_first_of({'"', escapeMark}) == std::string::npos)
        return '"' + text + '"';
    std::ostringstream stream;
    stream << std::quoted(text, '"', escapeMark);
    return stream.str();
}

} // namespace

std::string printable(std::string_view text) {
    return escape(text, "\t\n\r");
}

std::string printableLine(std::string_view text) {
    return escape(text, "");
}

std::string jsonString(std::string_view text) {
    return inQuotes(printableLine(text), '\\');
}

std::string csvCell(std::string_view text) {
    std::string cell = printableLine(text);
    if (cell.find_first_of("=+-@") == 0)
        cell.insert(0, "'");
    return cell.find_first_of(",\"") == std::string::npos ? cell : inQuotes(cell, '"');
}

std::string lowerCase(std::string text) {
    for (char& letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    return text;
}

} // namespace stillframe::base
