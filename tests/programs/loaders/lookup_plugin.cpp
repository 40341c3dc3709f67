// Opened with RTLD_LOCAL, so that RTLD_DEFAULT finds its symbols only when it asks itself.
#include <dlfcn.h>

extern "C" bool findsItself() {
    return dlsym(RTLD_DEFAULT, "findsItself") != nullptr;
}

extern "C" void findVersion(const char* name, const char* version, void** found) {
    *found = dlvsym(RTLD_DEFAULT, name, version);
}
