#include "wrappers/inject/windows/imports.h"

#include "base/os/module.h"
#include "base/os/windows/text.h"

#include <psapi.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

namespace stillframe::inject {
namespace {

ApiImports apiImports;

enum class Owner {
    Core,    // never patched
    System,  // keeps the real time
    Runtime, // tells the program the time
    Program,
};

// Those for modules of at least that owner.
template <Owner least>
std::span<const ImportHook> loaderHooks();

// Letter case does not count.
bool startsWith(const std::string& path, std::string_view start) {
    return _strnicmp(path.c_str(), start.data(), start.size()) == 0;
}

Owner ownerOf(HMODULE module) {
    constexpr std::string_view core[] = {"ntdll.", "kernel32.", "kernelbase.", "user32.",
                                         "win32u."};
    constexpr std::string_view runtimes[] = {"msvcr", "msvcp", "ucrtbase."};
    const std::string path = os::modulePath(module);
    const auto isNamed =
        [name = path.substr(path.rfind('\\') + 1)](std::span<const std::string_view> starts) {
            return std::ranges::any_of(starts, [&](auto start) { return startsWith(name, start); });
        };
    if (module == os::ownModule() || isNamed(core) || isNamed(apiImports.libraries))
        return Owner::Core;
    if (isNamed(runtimes))
        return Owner::Runtime;
    std::wstring windows(MAX_PATH, L'\0');
    windows.resize(GetWindowsDirectoryW(windows.data(), MAX_PATH));
    // The runtimes of .NET lie elsewhere in that folder, and are part of the program.
    for (const char* folder : {"\\system32\\", "\\syswow64\\", "\\winsxs\\"})
        if (startsWith(path, os::narrow(windows) + folder))
            return Owner::System;
    return Owner::Program;
}

const ImportHook* findHook(std::string_view name, Owner owner) {
    for (const auto& [hooks, least] :
         {std::pair(apiImports.hooks, Owner::System), std::pair(childProcessHooks(), Owner::System),
          std::pair(clockHooks(), Owner::Runtime),
          std::pair(loaderHooks<Owner::Program>(), Owner::Program),
          std::pair(loaderHooks<Owner::System>(), Owner::System)}) {
        const auto found = std::ranges::find(hooks, name, &ImportHook::name);
        if (owner >= least && found != hooks.end())
            return &*found;
    }
    return nullptr;
}

void* replacementFor(const ImportHook& hook, void* function) {
    if (function == nullptr || std::ranges::count(hook.replacements, function) > 0)
        return function;
    for (std::size_t variant = 0; variant < ImportHook::variants; ++variant) {
        void* bound = nullptr;
        if ((*hook.originals)[variant].compare_exchange_strong(bound, function) ||
            bound == function)
            return hook.replacements[variant];
    }
    return function;
}

void overwrite(void** slot, void* function) {
    // Two threads would each restore the protection that the other had set.
    static auto& mutex = *new std::mutex;
    const std::lock_guard lock(mutex);
    DWORD before = 0;
    if (*slot != function && VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &before)) {
        *slot = function;
        VirtualProtect(slot, sizeof *slot, before, &before);
    }
}

// Some linkers leave no list of names once the addresses are filled in.
const ImportHook* findByAddress(HMODULE library, void* function, Owner owner) {
    for (const auto hooks :
         {apiImports.hooks, childProcessHooks(), clockHooks(), loaderHooks<Owner::System>()})
        for (const ImportHook& hook : hooks)
            if (os::findExport(library, hook.name) == function)
                return findHook(hook.name, owner);
    return nullptr;
}

void patchModule(HMODULE module) {
    const Owner owner = ownerOf(module);
    auto* base = reinterpret_cast<char*>(module);
    const auto* headers = reinterpret_cast<IMAGE_NT_HEADERS*>(
        base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
    const DWORD table =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    if (owner == Owner::Core || table == 0)
        return;
    for (auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + table); from->Name != 0;
         ++from) {
        const auto* names = reinterpret_cast<ULONG_PTR*>(base + from->OriginalFirstThunk);
        auto* slots = reinterpret_cast<void**>(base + from->FirstThunk);
        for (std::size_t at = 0; slots[at] != nullptr; ++at) {
            const ImportHook* hook = nullptr;
            if (from->OriginalFirstThunk == 0)
                hook = findByAddress(GetModuleHandleA(base + from->Name), slots[at], owner);
            else if (!IMAGE_SNAP_BY_ORDINAL(names[at]))
                hook = findHook(base + names[at] + offsetof(IMAGE_IMPORT_BY_NAME, Name), owner);
            if (hook != nullptr)
                overwrite(&slots[at], replacementFor(*hook, slots[at]));
        }
    }
}

void patchModules() {
    std::vector<HMODULE> modules(2048);
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), modules.data(), DWORD(modules.size() * sizeof(HMODULE)),
                       &bytes);
    modules.resize(std::min<std::size_t>(modules.size(), bytes / sizeof(HMODULE)));
    for (const HMODULE module : modules) {
        // Our reference keeps another thread from unloading it meanwhile.
        HMODULE held = nullptr;
        if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                                reinterpret_cast<const wchar_t*>(module), &held))
            continue;
        patchModule(held);
        FreeLibrary(held);
    }
}

bool isLoaded(const char* name) {
    return GetModuleHandleA(name) != nullptr;
}

bool isLoaded(const wchar_t* name) {
    return GetModuleHandleW(name) != nullptr;
}

// The system's modules ask for the same libraries again and again.
template <Owner owner, class Name, class... More>
HMODULE onLoadLibrary(HMODULE(WINAPI* original)(Name, More...), Name name, More... more) {
    const DWORD before = GetLastError();
    const bool isNothingNew = owner == Owner::System && isLoaded(name);
    SetLastError(before);
    const HMODULE module = original(name, more...);
    const DWORD error = GetLastError();
    if (module != nullptr && !isNothingNew)
        patchModules();
    SetLastError(error);
    return module;
}

template <Owner owner>
void* onGetProcAddress(void*(WINAPI* original)(HMODULE, const char*), HMODULE module,
                       const char* name) {
    void* function = original(module, name);
    const ImportHook* hook = IS_INTRESOURCE(name) ? nullptr : findHook(name, owner);
    return hook != nullptr ? replacementFor(*hook, function) : function;
}

template <Owner least>
std::span<const ImportHook> loaderHooks() {
    static const ImportHook hooks[] = {
        importHook<&onLoadLibrary<least, const char*>>("LoadLibraryA"),
        importHook<&onLoadLibrary<least, const wchar_t*>>("LoadLibraryW"),
        importHook<&onLoadLibrary<least, const char*, HANDLE, DWORD>>("LoadLibraryExA"),
        importHook<&onLoadLibrary<least, const wchar_t*, HANDLE, DWORD>>("LoadLibraryExW"),
        importHook<&onGetProcAddress<least>>("GetProcAddress")};
    return hooks;
}

} // namespace

void hookImports(const ApiImports& api) {
    apiImports = api;
    patchModules();
}

} // namespace stillframe::inject
