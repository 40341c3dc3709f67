// The program and the libraries that the loader has mapped. Any thread.
#pragma once

#include <cstddef>
#include <link.h>

namespace stillframe::inject {

// `visit` returns false to stop. It must not use the loader, which is locked meanwhile.
template <class Visit>
void forEachObject(Visit visit) {
    dl_iterate_phdr([](dl_phdr_info* info, std::size_t,
                       void* data) { return (*static_cast<Visit*>(data))(*info) ? 0 : 1; },
                    &visit);
}

// The path of the library that holds the address: empty for the program itself, and null for
// memory of no object. One object always gives the same pointer. It allocates nothing.
const char* objectAt(const void* address);

} // namespace stillframe::inject
