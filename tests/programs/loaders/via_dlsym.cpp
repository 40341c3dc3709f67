// The triangles in a program that links no GL: by GLX, or with --egl by EGL and ES. It takes each
// function from dlsym, or with --get-proc-address from the window system's own look-up.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/glx_window.h"
#include "tests/programs/loaders/triangles.h"

#include <dlfcn.h>
#include <string_view>

namespace stillframe::programs {
namespace {

void* windowLibrary = nullptr;
void* drawingLibrary = nullptr;
void* (*getProcAddress)(const char*) = nullptr;

} // namespace

void* lookUp(const char* name) {
    void* library = std::string_view(name).starts_with("egl") ? windowLibrary : drawingLibrary;
    void* found = getProcAddress ? getProcAddress(name) : dlsym(library, name);
    expect(found != nullptr, name);
    return found;
}

} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const bool egl = arguments.has("--egl");
    windowLibrary = dlopen(egl ? "libEGL.so.1" : "libGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    expect(windowLibrary != nullptr, "the window system's library");
    if (arguments.has("--get-proc-address"))
        getProcAddress = reinterpret_cast<decltype(getProcAddress)>(
            dlsym(windowLibrary, egl ? "eglGetProcAddress" : "glXGetProcAddressARB"));
    else
        drawingLibrary = dlopen(egl ? "libGLESv2.so.2" : "libGL.so.1", RTLD_LAZY | RTLD_LOCAL);

    if (egl) {
        const EglSurface surface(EglSurface::Flavour::Es);
        runTriangles(arguments, [&] { surface.present(); });
    } else {
        const GlxWindow window(surfaceSize, surfaceSize);
        runTriangles(arguments, [&] { window.present(); });
    }
}
