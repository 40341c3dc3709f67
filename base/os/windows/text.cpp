#include "base/os/windows/text.h"

#include <windows.h>

namespace stillframe::os {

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

std::wstring afterFirstWord(const wchar_t* line) {
    const wchar_t* at = line;
    for (bool quoted = false; *at != 0 && (quoted || *at > L' '); ++at)
        quoted ^= *at == L'"';
    while (*at == L' ' || *at == L'\t')
        ++at;
    return at;
}

void tell(const std::string& message) {
    const std::string line = "stillframe: " + message + '\n';
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line.data(), DWORD(line.size()), &written, nullptr);
}

} // namespace stillframe::os
