// Puts the text of --text wherever OpenGL takes some: labels, markers, messages and shader source.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

Frame awkwardText(const char* text) {
    const auto label = [&](GLenum kind, GLuint name) { glObjectLabel(kind, name, -1, text); };
    const GLuint framebuffer = newFramebuffer();
    label(GL_FRAMEBUFFER, framebuffer);
    label(GL_TEXTURE, attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8));
    label(GL_RENDERBUFFER, attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24));
    label(GL_TEXTURE, noiseTexture(1));
    label(GL_PROGRAM, quadProgram("/* " + std::string(text) + R"( */
        uniform sampler2D image;
        uniform float gain;
        void main() { color = texture(image, uv) * gain * 0.75; })"));
    label(GL_VERTEX_ARRAY, newVertexArray());
    label(GL_BUFFER, newBuffer(GL_ARRAY_BUFFER, 16, noise(16, 2).data()));
    return [=](int frame) {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, text);
        glUniform1f(uniform("gain"), 1.25F);
        for (const GLuint target : {framebuffer, 0U}) {
            glBindFramebuffer(GL_FRAMEBUFFER, target);
            clearBackground(frame);
            glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                                 GL_DEBUG_SEVERITY_NOTIFICATION, -1, text);
            drawQuad();
        }
        glPopDebugGroup();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const char* text = arguments.has("--text") ? arguments.text("--text") : "=1+1 <b>";
    run({"awkward_text", {Api::Core}, [=] { return awkwardText(text); }}, arguments);
}
