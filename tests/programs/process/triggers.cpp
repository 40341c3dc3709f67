// Draws the triangles, and asks for its own capture through the public header.
//   --ask-in N   asks during frame N, so that frame N + 1 is captured
//   --end-frames marks each frame's end itself, and never presents
#include "include/stillframe/stillframe.h"
#include "tests/programs/loaders/egl_surface.h"
#include "tests/programs/loaders/triangles.h"

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const EglSurface surface(EglSurface::Flavour::Desktop);
    runTriangles(arguments, [&] {
        if (arguments.has("--end-frames"))
            stillframeEndFrame();
        else
            surface.present();
    });
}
