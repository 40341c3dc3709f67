#include "wrappers/d3d/system/process.h"

#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {

std::wstring modulePath(HMODULE module) {
    std::wstring path(4096, L'\0');
    path.resize(GetModuleFileNameW(module, path.data(), DWORD(path.size())));
    return path;
}

std::wstring folderOf(const std::wstring& path) {
    return path.substr(0, path.rfind(L'\\') + 1);
}

HMODULE ownModule() {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<const wchar_t*>(&ownModule), &module);
    return module;
}

void keepLoaded(const void* address) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       static_cast<const wchar_t*>(address), &module);
}

std::wstring programArguments() {
    return afterFirstWord(GetCommandLineW());
}

std::wstring afterFirstWord(const wchar_t* line) {
    const wchar_t* at = line;
    for (bool quoted = false; *at != 0 && (quoted || *at > L' '); ++at)
        quoted ^= *at == L'"';
    while (*at == L' ' || *at == L'\t')
        ++at;
    return at;
}

std::string wineVersion() {
    const auto version = exportOf<const char*()>(GetModuleHandleW(L"ntdll"), "wine_get_version");
    return version != nullptr ? version() : "";
}

std::string programPath() {
    std::string path = narrow(modulePath(nullptr));
    std::ranges::replace(path, '\\', '/');
    return path;
}

} // namespace stillframe::d3d
