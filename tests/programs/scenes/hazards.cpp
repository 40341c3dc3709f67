// Scenes of what a recording could harm: each must go on as it does alone.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

// As when the window is resized: a target gets new storage before it is drawn to again.
Frame resizedRenderbuffer() {
    const GLuint framebuffer = newFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    colorQuadProgram();
    glUniform4f(0, 1, 0.5F, 0, 1);
    return [=](int frame) {
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 32 + frame, 32);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        clearBackground(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        cell(0, 2);
        drawQuad();
    };
}

Frame pixelsInPrimitive() {
    return [](int frame) {
        const GLubyte bits[4] = {0xFF};
        clearBackground(frame);
        glBegin(GL_TRIANGLES);
        glBitmap(1, 1, 0, 0, 0, 0, bits);
        glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bits);
        glVertex2f(-1, -1);
        glVertex2f(1, -1);
        glVertex2f(0, 1);
        glEnd();
        expectError(GL_INVALID_OPERATION, "pixels between glBegin and glEnd");
    };
}

const Registration scenes{
    {"resized_renderbuffer", {Api::Core}, resizedRenderbuffer},
    {"pixels_in_primitive", {Api::Compatibility}, pixelsInPrimitive},
};

} // namespace
} // namespace stillframe::programs
