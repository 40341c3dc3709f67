// 5,000 draws whose state keeps changing. Only the 4,000th has polygon offset, GL_GEQUAL and front
// culling at once, which were set far apart.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

Frame changingDraws() {
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec2 corner; // of our secret mesh
        layout(location = 0) uniform vec2 place;
        void main() { gl_Position = vec4(corner + place, 0, 1); })"},
             {GL_FRAGMENT_SHADER, R"(
        /* A secret
           recipe. */
        uniform sampler2D image;
        out vec4 color;
        void main() { color = texture(image, gl_FragCoord.xy / 50.0); })"}});
    const GLfloat corners[] = {0, 0, 0.03F, 0, 0, 0.03F};
    newVertexArray();
    newBuffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    const GLuint textures[] = {noiseTexture(1), noiseTexture(2), noiseTexture(3)};
    for (const GLuint texture : textures)
        glObjectLabel(GL_TEXTURE, texture, -1, "secret skin");
    return [=](int frame) {
        clearBackground(frame);
        glDepthFunc(GL_LESS);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "secret level");
        for (int draw = 1; draw <= 5000; ++draw) {
            const int row = draw / 71;
            if (draw == 100)
                glDepthFunc(GL_GEQUAL);
            if (draw == 2000)
                glEnable(GL_POLYGON_OFFSET_FILL);
            glCullFace(draw == 4000 || draw < 1000 ? GL_FRONT : GL_BACK);
            (draw % 3 == 0 ? glEnable : glDisable)(GL_BLEND);
            glBindTexture(GL_TEXTURE_2D, textures[draw % 3]);
            glUniform2f(0, draw % 71 / 36.0F - 1, row / 36.0F - 1);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glPopDebugGroup();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"changing_state", {Api::Core}, changingDraws}, Arguments(argc, argv), Pace::FlatOut);
}
