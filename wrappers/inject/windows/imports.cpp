#include "wrappers/inject/windows/imports.h"

#include "base/os/environment.h"
#include "base/os/module.h"
#include "base/os/windows/text.h"
#include "protocol/link/bridge.h"
#include "wrappers/inject/windows/broken_drivers.h"

#include <psapi.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

namespace stillframe::inject {
namespace {

std::vector<ApiImports::Parts>& apis() {
    static auto& all = *new std::vector<ApiImports::Parts>;
    return all;
}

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
    if (module == os::ownModule() || isNamed(core) ||
        std::ranges::any_of(apis(), isNamed, &ApiImports::Parts::libraries))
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

void* replacementFor(std::string_view name, void* function, Owner owner) {
    for (const auto& [hooks, least] :
         {std::pair(childProcessHooks(), Owner::System), std::pair(clockHooks(), Owner::Runtime),
          std::pair(loaderHooks<Owner::Program>(), Owner::Program),
          std::pair(loaderHooks<Owner::System>(), Owner::System)})
        if (owner >= least && std::ranges::count(hooks, name, &ImportHook::name) > 0)
            return replacementAmong(hooks, name, function);
    for (const ApiImports::Parts& api : apis())
        if (void* ours = api.replacement(name, function); ours != function)
            return ours;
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

// Null if the module has none.
template <class Table>
const Table* tableOf(const char* base, int entry) {
    const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
        base + reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew);
    const DWORD offset = headers->OptionalHeader.DataDirectory[entry].VirtualAddress;
    return offset != 0 ? reinterpret_cast<const Table*>(base + offset) : nullptr;
}

using ExportNames = std::multimap<void*, const char*>;

ExportNames exportsOf(HMODULE library) {
    ExportNames names;
    const auto* base = reinterpret_cast<const char*>(library);
    const auto* table = library != nullptr
                            ? tableOf<IMAGE_EXPORT_DIRECTORY>(base, IMAGE_DIRECTORY_ENTRY_EXPORT)
                            : nullptr;
    for (DWORD at = 0; table != nullptr && at < table->NumberOfNames; ++at) {
        const char* name = base + reinterpret_cast<const DWORD*>(base + table->AddressOfNames)[at];
        names.emplace(os::findExport(library, name), name);
    }
    return names;
}

void patchModule(HMODULE module) {
    const Owner owner = ownerOf(module);
    auto* base = reinterpret_cast<char*>(module);
    const auto* from = tableOf<IMAGE_IMPORT_DESCRIPTOR>(base, IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (; owner != Owner::Core && from != nullptr && from->Name != 0; ++from) {
        const auto* names = reinterpret_cast<ULONG_PTR*>(base + from->OriginalFirstThunk);
        auto* slots = reinterpret_cast<void**>(base + from->FirstThunk);
        // Some linkers leave no list of names once the addresses are filled in.
        const ExportNames exports = from->OriginalFirstThunk == 0
                                        ? exportsOf(GetModuleHandleA(base + from->Name))
                                        : ExportNames();
        for (std::size_t at = 0; slots[at] != nullptr; ++at) {
            const auto patch = [&](const char* name) {
                if (void* ours = replacementFor(name, slots[at], owner); ours != slots[at])
                    overwrite(&slots[at], ours);
            };
            for (auto [one, end] = exports.equal_range(slots[at]); one != end; ++one)
                patch(one->second);
            if (from->OriginalFirstThunk != 0 && !IMAGE_SNAP_BY_ORDINAL(names[at]))
                patch(base + names[at] + offsetof(IMAGE_IMPORT_BY_NAME, Name));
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

bool isBroken(const char* name) {
    return name != nullptr && isBrokenDriver(name);
}

bool isBroken(const wchar_t* name) {
    return name != nullptr && isBrokenDriver(os::narrow(name));
}

// The system's modules ask for the same libraries again and again.
template <Owner owner, class Name, class... More>
HMODULE onLoadLibrary(HMODULE(WINAPI* original)(Name, More...), Name name, More... more) {
    const DWORD before = GetLastError();
    if (isBroken(name)) {
        SetLastError(ERROR_MOD_NOT_FOUND);
        return nullptr;
    }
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
    return function == nullptr || IS_INTRESOURCE(name) ? function
                                                       : replacementFor(name, function, owner);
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

void* replacementAmong(std::span<const ImportHook> hooks, std::string_view name, void* function) {
    const auto hook = std::ranges::find(hooks, name, &ImportHook::name);
    if (hook == hooks.end() || std::ranges::count(hook->replacements, function) > 0)
        return function;
    for (std::size_t variant = 0; variant < ImportHook::variants; ++variant) {
        void* bound = nullptr;
        if ((*hook->originals)[variant].compare_exchange_strong(bound, function) ||
            bound == function)
            return hook->replacements[variant];
    }
    return function;
}

ApiImports::ApiImports(const Parts& parts) noexcept {
    const std::string wanted = os::variable(protocol::hooksVariable);
    if (wanted.empty() ? !parts.seenFromBelow : wanted.find(parts.apis) != wanted.npos)
        apis().push_back(parts);
}

void hookImports() {
    patchModules();
}

void tellApisOfEnd() {
    static std::atomic<bool> told;
    if (told.exchange(true))
        return;
    for (const ApiImports::Parts& api : apis())
        api.processEnds();
}

} // namespace stillframe::inject
