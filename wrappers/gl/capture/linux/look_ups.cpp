// Our dlsym: a stub wherever the program would have found the system's function, and otherwise
// exactly what it would have found.
#include "wrappers/gl/capture/hooks/slots.h"
#include "wrappers/gl/capture/linux/imports.h"
#include "wrappers/gl/capture/linux/libraries.h"
#include "wrappers/inject/linux/loaded_objects.h"

#include <dlfcn.h>

namespace stillframe::gl {

// The stubs know its layout.
struct LookUpAnswer {
    void* symbol = nullptr;
    Dlsym askInstead = nullptr;
};

namespace {

LookUpAnswer findCommandSymbol(Id id, void* handle, const char* name, const char* caller) {
    const LookUpAnswer unchanged{nullptr, nextDlsym()};
    // Only the program comes before us.
    if (handle == RTLD_NEXT && caller[0] != '\0')
        return unchanged;
    void* found = handle == RTLD_NEXT ? stubOf(id) : lookUp(handle, name);
    if (isStub(found)) {
        found = lookUp(RTLD_NEXT, name);
        if (found == nullptr && handle == RTLD_DEFAULT && caller[0] != '\0')
            found = lookUpIn(caller, name);
        if (found == nullptr)
            return {nextDlsym()(RTLD_NEXT, name)}; // fails again, for dlerror to report
    }
    if (found == nullptr)
        return unchanged;
    return {standsFor(id, found) ? stubOf(id) : found};
}

// With no display, NVIDIA's Vulkan driver makes an EGL context of its own.
bool isDriver(std::string_view library) {
    const std::string_view name = library.substr(library.rfind('/') + 1);
    return name.starts_with("libGLX_nvidia.") || name.starts_with("libEGL_nvidia.");
}

} // namespace

extern "C" LookUpAnswer stillframeLookUp(void* handle, const char* name, void* caller) {
    // A plug-in that was just opened is about to be called.
    if (handle != RTLD_DEFAULT && handle != RTLD_NEXT)
        correctImports(handle);
    const std::optional<Id> id = findEntry(name);
    if (!id)
        return {nullptr, nextDlsym()};
    const char* library = inject::objectAt(caller);
    if (library != nullptr && isDriver(library))
        return {nullptr, nextDlsym()};
    return findCommandSymbol(*id, handle, name, library != nullptr ? library : "");
}

} // namespace stillframe::gl
