#include "wrappers/inject/linux/loaded_objects.h"

#include <algorithm>
#include <atomic>
#include <dlfcn.h>
#include <span>

namespace stillframe::inject {
namespace {

const char* searchSegments(ElfW(Addr) address) {
    const char* path = nullptr;
    forEachObject([&](const dl_phdr_info& object) {
        const auto holds = [&](const ElfW(Phdr) & segment) {
            return segment.p_type == PT_LOAD &&
                   address - object.dlpi_addr - segment.p_vaddr < segment.p_memsz;
        };
        if (std::ranges::any_of(std::span(object.dlpi_phdr, object.dlpi_phnum), holds))
            path = object.dlpi_name;
        return path == nullptr;
    });
    return path;
}

#if __GLIBC_PREREQ(2, 35)
// It takes no lock. To link against it would shut out programs on glibc 2.34.
std::atomic<decltype(&_dl_find_object)> findObject;

[[gnu::constructor(101)]] void lookForFindObject() {
    findObject = reinterpret_cast<decltype(&_dl_find_object)>(
        dlvsym(RTLD_DEFAULT, "_dl_find_object", "GLIBC_2.35"));
    dlerror();
}
#endif

} // namespace

const char* objectAt(const void* address) {
#if __GLIBC_PREREQ(2, 35)
    if (const auto find = findObject.load(std::memory_order_relaxed)) {
        dl_find_object found{};
        return find(const_cast<void*>(address), &found) == 0 ? found.dlfo_link_map->l_name
                                                             : nullptr;
    }
#endif
    return searchSegments(reinterpret_cast<ElfW(Addr)>(address));
}

} // namespace stillframe::inject
