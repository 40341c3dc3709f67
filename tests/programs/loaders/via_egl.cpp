// The triangles on an EGL pbuffer, in a program that must see no sign of GLX.
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <dlfcn.h>

#ifdef __SANITIZE_ADDRESS__
// The driver keeps memory until the end.
extern "C" const char* __asan_default_options() {
    return "detect_leaks=0";
}
#endif

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const EglSurface surface(EglSurface::Flavour::FLAVOUR);
    runTriangles(Arguments(argc, argv), [&] { surface.present(); });
#ifndef EPOXY_CALLS // libepoxy itself may load libGL
    expect(!dlsym(RTLD_DEFAULT, "glXGetCurrentContext"), "no GLX function");
    expect(!dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD), "no GLX library");
#endif
}
