#include "wrappers/d3d/system/text.h"

#include "base/os/environment.h"
#include "base/os/windows/text.h"

#include <array>
#include <charconv>

namespace stillframe::d3d {

std::string narrow(std::wstring_view wide) {
    return os::narrow(wide);
}

std::wstring widen(std::string_view text) {
    return os::widen(text);
}

std::string floatText(float value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string hexText(std::uint64_t value) {
    std::array<char, 18> digits{'0', 'x'};
    return {digits.data(), std::to_chars(digits.begin() + 2, digits.end(), value, 16).ptr};
}

std::string lowerCase(std::string text) {
    for (char& letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    return text;
}

void append(std::string& list, std::string_view item, std::string_view separator) {
    if (!list.empty())
        list += separator;
    list += item;
}

std::string environmentValue(const wchar_t* name) {
    return os::variable(narrow(name).c_str());
}

void tell(const std::string& message) {
    os::tell(message);
}

} // namespace stillframe::d3d
