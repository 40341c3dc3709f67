// A clear and four like quads. Each option changes one thing about the third, as a commit might.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

GLuint tinting(const std::string& result) {
    return program({{GL_VERTEX_SHADER, "layout(location = 0) in vec2 corner;\n"
                                       "out vec2 uv;\n"
                                       "void main() {\n"
                                       "    uv = corner * 0.5 + 0.5;\n"
                                       "    gl_Position = vec4(corner, 0, 1);\n"
                                       "}"},
                    {GL_FRAGMENT_SHADER, "uniform vec4 tint;\n"
                                         "uniform sampler2D image;\n"
                                         "in vec2 uv;\n"
                                         "out vec4 color;\n"
                                         "void main() {\n"
                                         "    color = " +
                                             result +
                                             ";\n"
                                             "}"}});
}

struct Material {
    GLuint program;
    GLuint texture;
    GLuint vertices;
};

Material material(const char* result, std::uint32_t seed, float lastX) {
    const float corners[] = {-1, -1, 1, -1, -1, 1, lastX, 1};
    const Material made{tinting(result), noiseTexture(seed), newVertexArray()};
    newBuffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    return made;
}

void draw(const Material& with, int place, float green) {
    cell(place, 3);
    glUseProgram(with.program);
    glBindTexture(GL_TEXTURE_2D, with.texture);
    glBindVertexArray(with.vertices);
    glUniform4f(uniform("tint"), 1, green, 1, 1);
    drawQuad();
}

Frame versions(const Arguments& arguments) {
    constexpr const char* plain = "tint * texture(image, uv)";
    if (arguments.has("--renumbered"))
        material(plain, 9, 1);
    const Material common = material(plain, 1, 1);
    const Material third =
        material(arguments.has("--shader") ? "tint - texture(image, uv)" : plain,
                 arguments.has("--texture") ? 2 : 1, arguments.has("--vertex") ? 0.5F : 1);
    return [=](int frame) {
        // The picture after this is what the frame before left. Frames 3 and 4 then draw alike.
        if (arguments.has("--late-clear"))
            glClear(GL_DEPTH_BUFFER_BIT);
        clearBackground(arguments.has("--late-clear") && frame == 3 ? 4 : frame);
        draw(common, 0, 1);
        if (arguments.has("--extra") || arguments.has("--unseen"))
            draw(common, arguments.has("--extra") ? 8 : 0, 1);
        draw(common, 1, 1);
        glColorMask(arguments.has("--state") ? GL_FALSE : GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        draw(third, 2, arguments.has("--uniform") ? 0.25F : 1);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        draw(common, 3, 1);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"versions", {Api::Core}, [&] { return versions(arguments); }}, arguments);
}
