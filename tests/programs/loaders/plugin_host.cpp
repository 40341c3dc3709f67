// Opens a renderer by its bare file name, which only this program's RUNPATH can resolve.
#include "tests/programs/harness/basics.h"

#include <dlfcn.h>

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    expect(argc > 1, "a plug-in's file name");
    const int binding = arguments.has("--now") ? RTLD_NOW : RTLD_LAZY;
    void* plugin = dlopen(argv[1], binding | (arguments.has("--deepbind") ? RTLD_DEEPBIND : 0));
    expect(plugin != nullptr, "the plug-in to load");
    reinterpret_cast<void (*)(int, char**)>(dlsym(plugin, "render"))(argc, argv);
}
