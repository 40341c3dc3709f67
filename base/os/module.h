// Shared libraries. Any thread.
#pragma once

#include <string>

namespace stillframe::os {

using Module = void*;

// Null if it cannot be loaded. It stays loaded.
Module loadModule(const std::string& name);
// Why this thread's last one could not be.
std::string moduleError();
// Null unless it is loaded already.
Module loadedModule(const std::string& name);
// The library that this code is in.
Module ownModule();
// The module that holds the address is never unloaded.
void keepLoaded(const void* address);
std::string modulePath(Module module);

// Null if the module is, or lacks it.
void* findExport(Module module, const char* name);

template <class Function>
Function* exportOf(Module module, const char* name) {
    return reinterpret_cast<Function*>(findExport(module, name));
}

} // namespace stillframe::os
