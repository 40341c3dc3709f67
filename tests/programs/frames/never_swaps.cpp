// Renders without ever presenting: a frame ends with glFlush, or with glFinish under --finish.
#include "tests/programs/harness/drawing.h"

#include <cstdio>
#include <unistd.h>

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    openDisplay({Api::Core});
    texturedQuadProgram();
    noiseTexture(1);
    if (arguments.has("--framebuffer")) {
        newFramebuffer();
        attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    }
    cell(0, 1);
    for (int frame = 1; arguments.wants(frame); ++frame) {
        clearBackground(frame);
        drawQuad();
        expectError(GL_NO_ERROR, "frame");
        if (arguments.has("--finish"))
            glFinish();
        else
            glFlush();
        usleep(5000);
    }
    GLuint pixel = 0;
    glReadPixels(64, 64, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    std::printf("centre pixel %08x\n", pixel);
}
