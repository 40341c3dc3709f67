// An OpenCL and EGL driver with no platform and one fault, which the name of its file chooses:
// crashes, hangs, exits, overruns, or late for a crash in its destructor.
#include <CL/cl_ext.h>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

namespace {

bool named(const char* fault) {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(named), &self);
    return std::strstr(std::strrchr(self.dli_fname, '/'), fault) != nullptr;
}

void crash() {
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1;
}

void misbehave() {
    if (named("crashes"))
        crash();
    while (named("hangs"))
        pause();
    if (named("exits"))
        std::exit(0);
    for (std::size_t size = 20; named("overruns") && size < 24; ++size) {
        auto* block = static_cast<volatile char*>(std::malloc(size));
        const volatile std::size_t end = size; // or the compiler would see the fault
        block[end] = char(size); // the guard byte there may happen to be any one value
        std::free(const_cast<char*>(block));
    }
}

[[gnu::destructor]] void leave() {
    if (named("late"))
        crash();
}

cl_int listPlatforms(cl_uint /*room*/, cl_platform_id* /*platforms*/, cl_uint* count) {
    misbehave();
    *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/) {
    return reinterpret_cast<void*>(listPlatforms);
}

extern "C" int __egl_Main() {
    misbehave();
    return 0;
}
