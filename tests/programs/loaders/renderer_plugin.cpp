// The triangles as a plug-in: the only part of its process that knows of GL.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <dlfcn.h>

#ifdef LOOK_UP_CALLS
void* stillframe::programs::lookUp(const char* name) {
    static void* const egl = dlopen("libEGL.so.1", RTLD_LAZY);
    static void* const es = dlopen("libGLESv2.so.2", RTLD_LAZY);
    return dlsym(name[0] == 'e' ? egl : es, name);
}
#endif

extern "C" void render(int argc, char** argv) {
    using namespace stillframe::programs;
    const EglSurface surface(EglSurface::Flavour::Es);
    runTriangles(Arguments(argc, argv), [&] { surface.present(); });
}
