#include "wrappers/gl/hooks/imports.h"

#include "wrappers/gl/hooks/entries.h"
#include "wrappers/gl/hooks/slots.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace stillframe::gl {
namespace {

using Relocation = ElfW(Rela);
using Symbol = ElfW(Sym);

struct LoadedObject {
    std::string path;
    ElfW(Addr) base;
    std::span<const ElfW(Phdr)> segments;

    const ElfW(Phdr) * segment(ElfW(Word) type) const {
        const auto found = std::ranges::find(segments, type, &ElfW(Phdr)::p_type);
        return found == segments.end() ? nullptr : &*found;
    }
    ElfW(Xword) dynamic(ElfW(Sxword) tag) const {
        const auto* table = segment(PT_DYNAMIC);
        for (const auto* entry = fromWord<const ElfW(Dyn)*>(table ? base + table->p_vaddr : 0);
             entry != nullptr && entry->d_tag != DT_NULL; ++entry)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
        return 0;
    }
};

bool isOurs(void* address) {
    dl_find_object found{};
    return _dl_find_object(stubOf(Id{}), &found) == 0 && address >= found.dlfo_map_start &&
           address < found.dlfo_map_end;
}

void store(const LoadedObject& object, void** slot, void* value) {
    const auto pageOf = [](Word address) { return address & ~Word(getpagesize() - 1); };
    const auto* sealed = object.segment(PT_GNU_RELRO);
    const Word page = pageOf(toWord(slot));
    const bool readOnly = sealed != nullptr && page >= pageOf(object.base + sealed->p_vaddr) &&
                          page < pageOf(object.base + sealed->p_vaddr + sealed->p_memsz);
    if (*slot == value || (readOnly && mprotect(fromWord<void*>(page), 1, PROT_READ | PROT_WRITE)))
        return;
    *slot = value;
    if (readOnly)
        mprotect(fromWord<void*>(page), 1, PROT_READ);
}

// Empty to leave the linker's choice alone.
std::optional<void*> rightTarget(const LoadedObject& object, const Symbol& symbol, const char* name,
                                 bool isPlugIn) {
    const std::optional<Id> id = findEntry(name);
    if (!id) {
        // RTLD_DEEPBIND passes by our dlsym and our clocks.
        void* global =
            isPlugIn && symbol.st_shndx == SHN_UNDEF ? lookUp(RTLD_DEFAULT, name) : nullptr;
        return isOurs(global) ? std::optional(global) : std::nullopt;
    }
    if (!isStub(lookUp(RTLD_DEFAULT, name)))
        return std::nullopt;
    // Old loaders keep each function in a variable of its own name.
    if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF)
        return fromWord<void*>(object.base + symbol.st_value);
    void* own = isPlugIn ? lookUpIn(object.path.c_str(), name) : nullptr;
    if (own != nullptr && standsFor(*id, own))
        return symbol.st_shndx == SHN_UNDEF ? std::optional(stubOf(*id)) : std::nullopt;
    // Another implementation of GL, or a weak reference that only we would satisfy.
    if (lookUp(RTLD_NEXT, name) == nullptr &&
        (own != nullptr || ELF64_ST_BIND(symbol.st_info) == STB_WEAK))
        return own;
    return std::nullopt;
}

void correct(const LoadedObject& object, bool isPlugIn) {
    const auto* symbols = fromWord<const Symbol*>(object.dynamic(DT_SYMTAB));
    const auto* names = fromWord<const char*>(object.dynamic(DT_STRTAB));
    const auto table = [&](ElfW(Sxword) start, ElfW(Sxword) size) {
        return std::span(fromWord<const Relocation*>(object.dynamic(start)),
                         object.dynamic(size) / sizeof(Relocation));
    };
    for (const auto relocations : {table(DT_RELA, DT_RELASZ).subspan(object.dynamic(DT_RELACOUNT)),
                                   table(DT_JMPREL, DT_PLTRELSZ)}) {
        for (const Relocation& relocation : relocations) {
            const Symbol& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
            const auto type = ELF64_R_TYPE(relocation.r_info);
            if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT)
                continue;
            if (const auto target = rightTarget(object, symbol, names + symbol.st_name, isPlugIn))
                store(object, fromWord<void**>(object.base + relocation.r_offset), *target);
        }
    }
}

struct Survey {
    std::mutex mutex;
    unsigned long long loads = 0;
    unsigned long long unloads = 0;
    std::set<const void*> known;
    std::vector<LoadedObject> fresh;
};

int visit(dl_phdr_info* info, std::size_t /*size*/, void* data) {
    Survey& survey = *static_cast<Survey*>(data);
    // The program itself comes first.
    if (info->dlpi_name[0] == '\0' &&
        std::exchange(survey.loads, info->dlpi_adds) == info->dlpi_adds)
        return 1;
    // An address may be used again.
    if (std::exchange(survey.unloads, info->dlpi_subs) != info->dlpi_subs)
        survey.known.clear();
    if (survey.known.insert(info->dlpi_phdr).second)
        survey.fresh.push_back(
            {info->dlpi_name, info->dlpi_addr, {info->dlpi_phdr, info->dlpi_phnum}});
    return 0;
}

void correctFresh(bool arePlugIns) {
    static auto& survey = *new Survey;
    std::vector<LoadedObject> fresh;
    // Never waited for: after a fork its owner may be gone.
    if (const std::unique_lock lock(survey.mutex, std::try_to_lock); lock) {
        dl_iterate_phdr(visit, &survey);
        fresh.swap(survey.fresh);
    }
    for (const LoadedObject& object : fresh) {
        const bool isPlugIn = arePlugIns && !object.path.empty();
        // Keeps it loaded, and waits for a thread that is still loading it.
        void* handle = isPlugIn ? dlopen(object.path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
        link_map* map = nullptr;
        if (handle != nullptr)
            dlinfo(handle, RTLD_DI_LINKMAP, &map);
        if (!arePlugIns || (map != nullptr && map->l_addr == object.base))
            correct(object, isPlugIn);
        if (handle != nullptr)
            dlclose(handle);
    }
    dlerror();
}

[[gnu::constructor]] void correctAtStart() {
    correctFresh(false);
}

} // namespace

void correctImports() {
    correctFresh(true);
}

} // namespace stillframe::gl
