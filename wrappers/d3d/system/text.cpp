#include "wrappers/d3d/system/text.h"

#include <windows.h>

#include <array>
#include <charconv>

namespace stillframe::d3d {

std::string narrow(std::wstring_view wide) {
    std::string text(wide.size() * 3, '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), int(wide.size()), text.data(),
                                    int(text.size()), nullptr, nullptr));
    return text;
}

std::wstring widen(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), int(text.size()), wide.data(),
                                    int(wide.size())));
    return wide;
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
    std::wstring value(GetEnvironmentVariableW(name, nullptr, 0), L'\0');
    value.resize(GetEnvironmentVariableW(name, value.data(), DWORD(value.size())));
    return narrow(value);
}

void tell(const std::string& message) {
    const std::string line = "stillframe: " + message + '\n';
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line.data(), DWORD(line.size()), &written, nullptr);
}

} // namespace stillframe::d3d
