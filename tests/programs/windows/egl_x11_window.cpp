// The triangles in an X window, by EGL.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <X11/Xlib.h>

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    Display* display = XOpenDisplay(nullptr);
    expect(display != nullptr, "an X display");
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, surfaceSize,
                                        surfaceSize, 0, 0, 0);
    XMapWindow(display, window);
    XSync(display, False);
    const EglSurface surface(EGL_PLATFORM_X11_KHR, display, &window);
    runTriangles(Arguments(argc, argv), [&] { surface.present(); });
}
