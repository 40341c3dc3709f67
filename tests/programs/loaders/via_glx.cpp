// The triangles in a GLX window.
#include "tests/programs/loaders/glx_window.h"
#include "tests/programs/loaders/triangles.h"

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const GlxWindow window(surfaceSize, surfaceSize);
    runTriangles(Arguments(argc, argv), [&] { window.present(); });
}
