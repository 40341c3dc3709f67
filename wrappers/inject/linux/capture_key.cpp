#include "wrappers/inject/capture_key.h"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace stillframe::inject {
namespace {

void listen(const std::string& library, void* display, KeyHandler pressed) {
    Dl_info ours{};
    dladdr(reinterpret_cast<void*>(&listen), &ours);
    // The wrapper is preloaded through a link.
    char* real = realpath(ours.dli_fname, nullptr);
    std::string path = real != nullptr ? real : "";
    std::free(real);
    path.replace(path.rfind('/') + 1, std::string::npos,
                 library + (sizeof(void*) == 4 ? "-i686.so" : ".so"));
    void* handle = dlopen(path.c_str(), RTLD_LAZY);
    if (void* start = handle != nullptr ? dlsym(handle, "stillframeListen") : nullptr)
        reinterpret_cast<decltype(&stillframeListen)>(start)(display, pressed);
    dlerror();
}

} // namespace

void listenForX11Key(KeyHandler pressed) {
    static std::atomic_flag started;
    if (!started.test_and_set())
        listen("libstillframe-keys-x11", nullptr, pressed);
}

void listenForWaylandKey(void* display, KeyHandler pressed) {
    static std::atomic_flag started;
    if (!started.test_and_set())
        listen("libstillframe-keys-wayland", display, pressed);
}

} // namespace stillframe::inject
