#include "base/os/environment.h"

#include "base/os/windows/text.h"

#include <windows.h>

namespace stillframe::os {

std::string variable(const char* name, const std::string& otherwise) {
    const std::wstring wide = widen(name);
    std::wstring value(GetEnvironmentVariableW(wide.c_str(), nullptr, 0), L'\0');
    value.resize(GetEnvironmentVariableW(wide.c_str(), value.data(), DWORD(value.size())));
    return value.empty() ? otherwise : narrow(value);
}

} // namespace stillframe::os
