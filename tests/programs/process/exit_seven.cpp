// Calls GL from two exit handlers, and exits with status 7.
#include "tests/programs/loaders/call.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    // This one runs after the handlers of the driver and of any tool, so it asks for little.
    std::atexit([] {
        glClearColor(0, 0, 0, 0);
        std::printf("last handler: error %u\n", glGetError());
    });
    static const EglSurface surface(EglSurface::Flavour::Desktop);
    static const Arguments arguments(argc, argv);
    runTriangles(arguments, [] { surface.present(); });
    std::atexit([] {
        drawTriangles(0);
        report(0, readPixels(surfaceSize, surfaceSize), arguments);
        surface.present();
    });
    return 7;
}
