// A frame of four passes, two of them through one framebuffer. --markers adds groups that begin
// before the frame, end after it, and stay open while a second context draws.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

void push(const char* text) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, text);
}

void drawSquare(int side) {
    glViewport(0, 0, side, side);
    drawQuad();
}

Frame passes(bool markers) {
    const GLuint depthOnly = newFramebuffer();
    glObjectLabel(GL_FRAMEBUFFER, depthOnly, -1, "Shadow");
    attachTexture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    const GLuint reused = newFramebuffer();
    const GLuint albedo = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    const GLuint glow = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glObjectLabel(GL_TEXTURE, albedo, -1, "albedo");
    glObjectLabel(GL_TEXTURE, glow, -1, "=glow, <b>");
    const GLuint textured = texturedQuadProgram();
    const GLuint flat = colorQuadProgram();
    glObjectLabel(GL_PROGRAM, flat, -1, "flat");
    glUniform4f(0, 1, 0.5F, 0, 1);
    EGLContext first = eglGetCurrentContext();
    EGLContext second = createContext(first);
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    if (markers)
        push("From the frame before");
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, depthOnly);
        glClear(GL_DEPTH_BUFFER_BIT);
        glUseProgram(flat);
        drawSquare(10);
        if (markers) {
            glPopDebugGroup();
            push("Scene");
        }
        glBindFramebuffer(GL_FRAMEBUFFER, reused);
        for (const GLuint texture : {albedo, glow}) {
            if (markers)
                push("Layer");
            glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
            drawSquare(texture == albedo ? 20 : 30);
            if (markers)
                glPopDebugGroup();
        }
        makeCurrent(surface, second);
        clearBackground(frame);
        makeCurrent(surface, first);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(textured);
        drawSquare(40);
        if (markers) {
            glPopDebugGroup();
            push("Into the next frame");
        }
        glUseProgram(flat);
        drawSquare(5);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"passes", {Api::Core}, [&] { return passes(arguments.has("--markers")); }}, arguments);
}
