#include "wrappers/inject/call_stack.h"

#include <dlfcn.h>
#include <filesystem>
#include <iomanip>
#include <link.h>
#include <span>
#include <sstream>
#include <unwind.h>
#include <vector>

namespace stillframe::inject {
namespace {

constexpr std::size_t maxFrames = 64;

void writeBuildId(std::ostream& out, const void* fileStart, std::uintptr_t bias) {
    const auto* file = static_cast<const ElfW(Ehdr)*>(fileStart);
    const auto* segments =
        reinterpret_cast<const ElfW(Phdr)*>(static_cast<const char*>(fileStart) + file->e_phoff);
    for (const auto& segment : std::span(segments, file->e_phnum)) {
        const auto padded = [&](std::uintptr_t at) {
            return segment.p_align == 8 ? (at + 7) & ~7UL : (at + 3) & ~3UL;
        };
        const std::uintptr_t end = bias + segment.p_vaddr + segment.p_filesz;
        for (std::uintptr_t at = bias + segment.p_vaddr;
             segment.p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= end;) {
            const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(at);
            const std::uintptr_t contents = padded(at + sizeof *note + note->n_namesz);
            at = padded(contents + note->n_descsz);
            if (note->n_type != NT_GNU_BUILD_ID || at > end)
                continue;
            for (const int byte :
                 std::span(reinterpret_cast<const std::uint8_t*>(contents), note->n_descsz))
                out << std::setw(2) << std::setfill('0') << byte;
            return;
        }
    }
}

std::string lineOf(std::uintptr_t address) {
    Dl_info info{};
    Dl_info ours{};
    link_map* module = nullptr;
    std::ostringstream line;
    line.imbue(std::locale::classic());
    line << std::hex;
    dladdr(reinterpret_cast<void*>(lineOf), &ours);
    if (dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module),
                RTLD_DL_LINKMAP) == 0) {
        line << address << "\t\t\t\n";
    } else if (info.dli_fbase != ours.dli_fbase) {
        std::error_code ignored;
        line << address - module->l_addr << '\t';
        writeBuildId(line, info.dli_fbase, module->l_addr);
        line << '\t' << (info.dli_sname != nullptr ? info.dli_sname : "") << '\t'
             << std::filesystem::weakly_canonical(
                    *module->l_name != 0 ? module->l_name : "/proc/self/exe", ignored)
                    .string()
             << '\n';
    }
    return line.str();
}

} // namespace

std::string CallStacks::here() {
    std::vector<std::uintptr_t> addresses;
    addresses.reserve(maxFrames);
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* list) {
            auto& found = *static_cast<std::vector<std::uintptr_t>*>(list);
            // One byte back is within the call, and so on its line.
            if (const std::uintptr_t next = _Unwind_GetIP(frame))
                found.push_back(next - 1);
            return found.size() < maxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &addresses);
    std::string stack;
    for (const std::uintptr_t address : addresses) {
        const auto [line, isNew] = m_lines.try_emplace(address);
        if (isNew)
            line->second = lineOf(address);
        stack += line->second;
    }
    return stack;
}

} // namespace stillframe::inject
