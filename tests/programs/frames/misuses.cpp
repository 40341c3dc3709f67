// A clear and then draws that misuse GL in the way that the first argument names, with no error
// raised. --mended does the same rightly, in a way that looks as much like the misuse as it can.
#include "tests/programs/harness/drawing.h"

#include <array>
#include <map>

namespace stillframe::programs {
namespace {

bool mended = false;
constexpr GLbitfield allBarriers = 0x3FEF;

constexpr const char* tinted = R"(
    uniform vec3 tint;
    uniform float dropped;
    void main() { color = vec4(tint, 1); })";

auto lookUpIn(GLuint program) {
    return [=](const char* name) { return glGetUniformLocation(program, name); };
}

Frame misspeltUniform() {
    const auto location = lookUpIn(quadProgram(tinted));
    return [=](int) {
        glUniform1f(location("dropped"), 1);
        glUniform3f(location("fogColor"), 1, 1, 1);
        glUniform3f(location("tint"), 0, 0, 1);
        drawQuad();
        glUniform3f(location(mended ? "tint" : "Tint"), 0, 1, 0);
        drawQuad();
    };
}

Frame uniformLookedUpEarlier() {
    const auto location = lookUpIn(quadProgram(tinted));
    return [tint = location(mended ? "tint" : "colour"), fog = location("fog")](int) {
        glUniform3f(tint, 0, 0, 0);
        glUniform3f(fog, 1, 1, 1);
        drawQuad();
    };
}

struct Attribute {
    GLint size;
    GLsizei stride;
    std::uintptr_t start;
};

// Three vertices of two attributes, from a buffer of that many floats.
Frame arrays(std::size_t floats, Attribute first, Attribute second) {
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec4 first;
        layout(location = 1) in vec4 second;
        out vec4 both;
        void main() {
            both = first + second;
            gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1);
        })"},
             {GL_FRAGMENT_SHADER, "in vec4 both; out vec4 color; void main() { color = both; }"}});
    newVertexArray();
    const std::vector<float> values(floats, 0.25F);
    newBuffer(GL_ARRAY_BUFFER, floats * sizeof(float), values.data());
    GLuint index = 0;
    for (const auto& [size, stride, start] : {first, second}) {
        glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, stride, offset(start));
        glEnableVertexAttribArray(index++);
    }
    return [](int) { glDrawArrays(GL_TRIANGLES, 0, 3); };
}

Frame attributeOf(const std::string& type, bool givenAsInteger) {
    program({{GL_VERTEX_SHADER, "layout(location = 0) in " + type + R"( bone;
        out float shade;
        void main() {
            shade = bone == 2 ? 1 : 0;
            gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1);
        })"},
             {GL_FRAGMENT_SHADER,
              "in float shade; out vec4 color; void main() { color = vec4(shade); }"}});
    constexpr GLint bones[] = {2, 2, 2};
    newVertexArray();
    newBuffer(GL_ARRAY_BUFFER, sizeof bones, bones);
    givenAsInteger ? glVertexAttribIPointer(0, 1, GL_INT, 0, nullptr)
                   : glVertexAttribPointer(0, 1, GL_INT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    return [](int) { glDrawArrays(GL_TRIANGLES, 0, 3); };
}

// Draw 2 is a dispatch that runs `statement` on a buffer and an image. Then comes every barrier but
// `needed`, or just that one if mended, and then `consume`.
Frame afterStores(const std::string& statement, GLbitfield needed,
                  const std::function<void()>& consume) {
    GLint drawing = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &drawing);
    const GLuint storing = program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Data { uint words[4]; vec4 shade; };
        layout(rgba8, binding = 0) uniform image2D picture;
        layout(location = 0) uniform uint frame;
        void main() {
        )" + statement + "\n}"}});
    constexpr std::array<GLuint, 24> words{4, 1};
    const GLuint buffer = newBuffer(GL_SHADER_STORAGE_BUFFER, sizeof words, words.data());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, offset(16));
    glEnableVertexAttribArray(0);
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    const bool counts = statement.find("frame") != std::string::npos;
    return [=](int frame) {
        glUseProgram(storing);
        if (counts)
            glUniform1ui(0, frame);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(mended ? needed : allBarriers & ~needed);
        glUseProgram(drawing);
        consume();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    };
}

void useBlock(const std::string& statement) {
    quadProgram("layout(std430, binding = 0) buffer Data { uint words[4]; vec4 shade; } data;\n"
                "void main() { color = vec4(1); " +
                statement + " }");
}

Frame storedVertices() {
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec4 shift;
        void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1) + shift; })"},
             {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1); }"}});
    return afterStores("shade.x = 0.25;", GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT, drawQuad);
}

Frame storedBlock() {
    useBlock("color = data.shade;");
    return afterStores("shade += 0.0625;", GL_SHADER_STORAGE_BARRIER_BIT, drawQuad);
}

// Mended, the store is preprocessed away, and no barrier comes.
Frame storedUnderIf() {
    useBlock("color = data.shade;");
    return afterStores(std::string("imageStore(picture, ivec2(0), shade + frame);\n#if ") +
                           (mended ? "0" : "1") + "\nwords[3] = frame;\n#endif",
                       mended ? GL_COMMAND_BARRIER_BIT : GL_SHADER_STORAGE_BARRIER_BIT, drawQuad);
}

// Atomic operations need no barrier between them, but a plain store before them does.
Frame storedBeforeAtomics() {
    useBlock("atomicAdd(data.words[3], 1u);");
    return afterStores(mended ? "atomicAdd(words[3], 1u);" : "words[3] = 0u;",
                       mended ? GL_COMMAND_BARRIER_BIT : GL_SHADER_STORAGE_BARRIER_BIT, drawQuad);
}

Frame storedImage() {
    texturedQuadProgram();
    return afterStores("imageStore(picture, ivec2(0), vec4(1));", GL_TEXTURE_FETCH_BARRIER_BIT,
                       drawQuad);
}

Frame storedCommand() {
    colorQuadProgram();
    return afterStores("words[0] = 4u;", GL_COMMAND_BARRIER_BIT,
                       [] { glDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr); });
}

Frame storedAndRead() {
    colorQuadProgram();
    return afterStores("words[3] = 7u;", GL_BUFFER_UPDATE_BARRIER_BIT, [] {
        GLuint word = 0;
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 12, sizeof word, &word);
        drawQuad();
    });
}

// One view of a texture is drawn to while another is sampled: mended, that of another mip.
Frame views() {
    const GLuint whole = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, surfaceSize, surfaceSize);
    std::array<GLuint, 2> parts{};
    glGenTextures(2, parts.data());
    glTextureView(parts[0], GL_TEXTURE_2D, whole, GL_RGBA8, 1, 1, 0, 1);
    glTextureView(parts[1], GL_TEXTURE_2D, whole, GL_RGBA8, mended ? 0 : 1, 1, 0, 1);
    glBindTexture(GL_TEXTURE_2D, parts[1]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    const GLuint target = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, parts[0], 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    texturedQuadProgram();
    return [=](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        drawQuad();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    };
}

Frame lateCompile() {
    colorQuadProgram();
    return [](int) {
        if (!mended)
            glDeleteProgram(colorQuadProgram());
        drawQuad();
    };
}

Frame largeUpload() {
    texturedQuadProgram();
    noiseTexture(1);
    return [side = mended ? 64 : 1024](int) {
        const std::vector<std::uint8_t> texels(std::size_t(side) * side * 4, 200);
        // Making room moves nothing.
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1024, 1024, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels.data());
        drawQuad();
    };
}

// Draw 2 is a wall, with draws 3 to 32 behind it and 33 to 42 before it. Unless mended, draw 43 has
// a program of its own, and faces away.
Frame hiddenCrowd() {
    const GLuint own = colorQuadProgram();
    const GLuint usual = colorQuadProgram();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    return [=](int) {
        glUseProgram(usual);
        for (int draw = 2; draw <= 42; ++draw) {
            glUniform1f(1, draw > 2 && draw <= 32 ? 0.5F : -0.01F * float(draw));
            drawQuad();
        }
        glUseProgram(own);
        glUniform1f(1, -0.9F);
        glFrontFace(mended ? GL_CCW : GL_CW);
        drawQuad();
        glFrontFace(GL_CCW);
    };
}

Frame listWithState() {
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glEnable(GL_CULL_FACE);
    mended ? glRectf(-1, -1, 1, 1) : glRectf(1, -1, -1, 1);
    glDisable(GL_CULL_FACE);
    glEndList();
    return [=](int) { glCallList(list); };
}

const std::map<std::string, std::function<Frame()>> misuses{
    {"misspelt", misspeltUniform},
    {"unset", uniformLookedUpEarlier},
    {"stride",
     [] {
         return mended ? arrays(15, {3, 20, 0}, {2, 20, 12}) : arrays(15, {3, 12, 0}, {2, 12, 12});
     }},
    // Mended, each attribute has a part of the buffer to itself.
    {"stride_0",
     [] {
         return arrays(15, {3, 0, 0}, {2, 0, mended ? 36U : 12U});
     }},
    // Mended, the second attribute is the next vertex, as for thick lines.
    {"stride_alike",
     [] {
         return arrays(mended ? 12 : 18, {3, 12, 0}, {3, 12, 12});
     }},
    {"stride_in_floats",
     [] {
         return arrays(24, {4, mended ? 16 : 4, 0}, {4, 16, 48});
     }},
    {"integer", [] { return attributeOf("int", mended); }},
    {"float", [] { return attributeOf("float", !mended); }},
    {"stored_vertices", storedVertices},
    {"stored_block", storedBlock},
    {"stored_under_if", storedUnderIf},
    {"stored_before_atomics", storedBeforeAtomics},
    {"stored_image", storedImage},
    {"stored_command", storedCommand},
    {"stored_and_read", storedAndRead},
    {"views", views},
    {"compile", lateCompile},
    {"upload", largeUpload},
    {"crowd", hiddenCrowd},
    {"list", listWithState}};

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const std::string name = argc > 1 ? argv[1] : "";
    expect(misuses.contains(name), "the name of a misuse, as in misuses.cpp");
    mended = arguments.has("--mended");
    const auto setUp = [&]() -> Frame {
        return [draw = misuses.at(name)()](int frame) {
            clearBackground(frame);
            draw(frame);
        };
    };
    run({"misuses", {name == "list" ? Api::Compatibility : Api::Core}, setUp}, arguments);
}
