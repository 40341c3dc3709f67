#include "base/c_text.h"

#include "base/text.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::base {
namespace {

constexpr std::size_t mostLetters = 40;

// The marks that turn text around lie there, and can make code read as what it is not.
bool startsPunctuation(std::string_view text) {
    return text.starts_with("\xE2\x80") || text.starts_with("\xE2\x81");
}

std::string withPoint(auto value) {
    if (!std::isfinite(value))
        return std::isnan(value) ? "NAN" : std::string(value < 0 ? "-" : "") + "INFINITY";
    const std::string text = fmt::to_string(value);
    return text.find_first_of(".e") == text.npos ? text + ".0" : text;
}

} // namespace

std::string cString(std::string_view text) {
    const bool isText = printable(text) == text;
    std::string code = "\"";
    std::size_t escapedUpTo = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (startsPunctuation(text.substr(at)))
            escapedUpTo = at + 3;
        if (byte == '\n')
            code += "\\n";
        else if (byte < ' ' || byte == 0x7F || (byte > 0x7F && (!isText || at < escapedUpTo)))
            code += fmt::format("\\{:03o}", byte);
        else
            code.append(byte == '"' || byte == '\\' || byte == '?' ? 1 : 0, '\\') += text[at];
    }
    return code + '"';
}

std::string cComment(std::string_view text) {
    const std::string line = printableLine(text);
    std::string code = "/* ";
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (startsPunctuation(std::string_view(line).substr(at))) {
            code += ' ';
            at += 2;
            continue;
        }
        const std::string pair{code.back(), line[at]};
        code.append(pair == "*/" || pair == "/*" || pair == "??" ? 1 : 0, ' ') += line[at];
    }
    return code + " */";
}

std::string cWords(std::string_view text) {
    std::string words;
    for (const char letter : lowerCase(std::string(text))) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            words += letter;
        else if (!words.empty() && words.back() != '_')
            words += '_';
    }
    words.resize(std::min(words.size(), mostLetters));
    return words.substr(0, words.find_last_not_of('_') + 1);
}

std::string cNumber(float value) {
    return withPoint(value) + (std::isfinite(value) ? "f" : "");
}

std::string cNumber(double value) {
    return withPoint(value);
}

} // namespace stillframe::base
