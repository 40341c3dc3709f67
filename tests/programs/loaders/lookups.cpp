// Prints what the dynamic linker answers, before and after GL is used. A debugger must change none
// of it.
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <cstdio>
#include <dlfcn.h>

extern "C" void chain(int depth);

namespace stillframe::programs {
namespace {

void printPlace(const char* what, void* address) {
    Dl_info info{};
    expect(address && dladdr(address, &info), what);
    std::printf("%s: %s+%tx\n", what, info.dli_fname,
                static_cast<char*>(address) - static_cast<char*>(info.dli_fbase));
}

void checkLocalPlugin() {
    void* plugin = dlopen("liblookup_plugin.so", RTLD_LAZY | RTLD_LOCAL);
    expect(plugin != nullptr, "the plug-in to load through RUNPATH");
    expect(!dlsym(RTLD_DEFAULT, "findsItself"), "a local symbol to be hidden from the program");
    expect(reinterpret_cast<bool (*)()>(dlsym(plugin, "findsItself"))(),
           "a local plug-in to find its own symbol");
    const auto findVersion =
        reinterpret_cast<void (*)(const char*, const char*, void**)>(dlsym(plugin, "findVersion"));
    for (const char* version : {"GLIBC_2.2.5", "GLIBC_2.3"}) {
        void* found = nullptr;
        findVersion("realpath", version, &found);
        printPlace(version, found);
    }
}

void checkErrors() {
    void* egl = dlopen("libEGL.so.1", RTLD_LAZY);
    dlerror();
    for (const char* name : {"eglSwapBuffers", "eglGetProcAddress", "malloc", "clock_gettime"})
        expect(dlsym(egl, name) && !dlerror(), "no dlerror after a good look-up");
    for (const char* name : {"glXSwapBuffers", "glClear", "glNoSuchFunction"}) {
        expect(!dlsym(egl, name), "null for a name that libEGL lacks");
        const char* error = dlerror();
        expect(error != nullptr, "a dlerror after a failed look-up");
        std::puts(error);
    }
}

void checkAll() {
    chain(0);
    checkLocalPlugin();
    checkErrors();
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    expect(!dlerror(), "no dlerror at the start");
    checkAll();
    const EglSurface surface(EglSurface::Flavour::Desktop);
    int frames = 0;
    runTriangles(Arguments(argc, argv), [&] {
        surface.present();
        const char* error = dlerror();
        expect(++frames == 1 || !error, "no dlerror once the driver has loaded all that it needs");
    });
    checkAll();
}
