#include "player/symbols.h"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>
#include <filesystem>
#include <fmt/ranges.h>
#include <span>
#include <sstream>

namespace stillframe::player {
namespace {

std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> name(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    return name ? name.get() : symbol;
}

} // namespace

Dwfl_Module* Symbols::open(const std::string& path, const std::string& buildId) {
    static const Dwfl_Callbacks callbacks{nullptr, dwfl_standard_find_debuginfo,
                                          dwfl_offline_section_address, nullptr};
    const auto [entry, isNew] = m_modules.try_emplace({path, buildId});
    Module& module = entry->second;
    std::error_code ignored;
    if (!isNew || buildId.empty() || !std::filesystem::is_regular_file(path, ignored))
        return module.handle;
    // Or else libdw would ask the network for what this machine lacks.
    unsetenv("DEBUGINFOD_URLS");
    module.session = {dwfl_begin(&callbacks), dwfl_end};
    Dwfl_Module* handle = dwfl_report_elf(module.session.get(), "", path.c_str(), -1, 0, true);
    dwfl_report_end(module.session.get(), nullptr, nullptr);
    const unsigned char* bits = nullptr;
    GElf_Addr where = 0;
    const int size = handle != nullptr ? dwfl_module_build_id(handle, &bits, &where) : 0;
    if (size > 0 && fmt::format("{:02x}", fmt::join(std::span(bits, size), "")) == buildId)
        module.handle = handle;
    return module.handle;
}

std::vector<std::string> Symbols::describe(std::string_view stack) {
    std::vector<std::string> frames;
    std::istringstream lines{std::string(stack)};
    std::string offset;
    std::string buildId;
    std::string symbol;
    std::string path;
    while (getline(lines, offset, '\t') && getline(lines, buildId, '\t') &&
           getline(lines, symbol, '\t') && getline(lines, path)) {
        const Dwarf_Addr address = std::strtoull(offset.c_str(), nullptr, 16);
        std::string source;
        if (Dwfl_Module* module = open(path, buildId)) {
            if (const char* name = dwfl_module_addrname(module, address))
                symbol = name;
            int number = 0;
            if (const char* file = dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr,
                                                 &number, nullptr, nullptr, nullptr))
                source = fmt::format(" at {}:{}", file, number);
        }
        frames.push_back(fmt::format("{}{} ({}+{:#x})", symbol.empty() ? "?" : demangled(symbol),
                                     source, path, address));
    }
    return frames;
}

} // namespace stillframe::player
