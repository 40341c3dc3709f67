// One of several libraries that define `chain`, each passing on to the next by RTLD_NEXT.
#include <cstdio>
#include <dlfcn.h>

extern "C" void chain(int depth) {
    std::printf("chain: %s\n", LINK_NAME);
    const auto next = reinterpret_cast<decltype(&chain)>(dlsym(RTLD_NEXT, "chain"));
    if (next && depth < 8) // a wrong answer can lead in a circle
        next(depth + 1);
}
