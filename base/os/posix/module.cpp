#include "base/os/module.h"

#include <dlfcn.h>
#include <link.h>

namespace stillframe::os {

Module loadModule(const std::string& name) {
    return ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

std::string moduleError() {
    const char* error = ::dlerror();
    return error != nullptr ? error : "";
}

Module loadedModule(const std::string& name) {
    return ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

std::string modulePath(Module module) {
    link_map* map = nullptr;
    return ::dlinfo(module, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

void* findExport(Module module, const char* name) {
    return module != nullptr ? ::dlsym(module, name) : nullptr;
}

} // namespace stillframe::os
