// For LD_PRELOAD: wraps eglSwapBuffers as overlays do, and prints how many swaps it saw.
#include <cstdio>
#include <dlfcn.h>

namespace {

int swaps = 0;

[[gnu::destructor]] void printCount() {
    if (swaps > 0) // the launcher and the player may have it loaded too
        std::printf("overlay saw %d swaps\n", swaps);
}

} // namespace

extern "C" unsigned eglSwapBuffers(void* display, void* surface) {
    static const auto next =
        reinterpret_cast<decltype(&eglSwapBuffers)>(dlsym(RTLD_NEXT, "eglSwapBuffers"));
    ++swaps;
    return next(display, surface);
}
