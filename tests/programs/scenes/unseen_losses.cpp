// Scenes that no capture holds whole, although their window replays without a differing pixel.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

// The window is never cleared, so it still shows the draw that a replay cannot make.
Frame lostBuffer() {
    Surface surface = currentSurface();
    Context drawing = currentContext();
    vertexColorProgram();
    glVertexAttrib4f(1, 1, 0, 0, 1);
    const float corners[] = {-1, -1, 1, -1, 0, 1};
    newVertexArray();
    const GLuint buffer = newBuffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    clearBackground(0);
    makeCurrent(nullptr, createContext(drawing));
    glDeleteBuffers(1, &buffer);
    makeCurrent(surface, drawing);
    return [](int /*frame*/) { glDrawArrays(GL_TRIANGLES, 0, 3); };
}

// A condition within a display list holds a draw back from a target that is never shown.
Frame wrongTarget() {
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    glRectf(-1, -1, 1, 1);
    glEndConditionalRender();
    glEndList();
    const GLuint framebuffer = newFramebuffer();
    attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        clearBackground(frame);
        glCallList(list);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        glRectf(0, 0, 1, 1);
    };
}

Frame unwrittenColor() {
    const GLuint framebuffer = newFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attachRenderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA8);
    const GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, buffers);
    newVertexArray();
    program(
        {{GL_VERTEX_SHADER, quadVertexSource},
         {GL_FRAGMENT_SHADER, "void main() { /* gl_FragData[0] */ gl_FragData[1] = vec4(1); }"}});
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        drawQuad();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        glEnable(GL_SCISSOR_TEST);
        glScissor(8, 8, 16, 16);
        clearBackground(frame + 1);
        glDisable(GL_SCISSOR_TEST);
    };
}

const Registration scenes{
    {"unwritten_color", {Api::Compatibility}, unwrittenColor},
    {"lost_buffer", {Api::Core}, lostBuffer},
    {"wrong_target", {Api::Compatibility}, wrongTarget},
};

} // namespace
} // namespace stillframe::programs
