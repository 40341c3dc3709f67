// Still frames, chosen by --scene NAME, in which it is hard to tell what made a pixel. --other
// changes one uniform. Each comment lists the scene's draws.
#include "tests/programs/harness/drawing.h"

#include <array>
#include <map>

namespace stillframe::programs {
namespace {

constexpr GLbitfield everything = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

void clear(float red, float green, float blue) {
    glClearColor(red, green, blue, 1);
    glClear(everything);
}

void fill(GLuint flat, std::array<float, 4> color, float depth = 0) {
    glUseProgram(flat);
    glUniform4fv(0, 1, color.data());
    glUniform1f(1, depth);
    drawQuad();
}

void bind(GLuint framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

// 1 clears to blue, and 2 is that many squares.
Frame overBlue(GLsizei instances = 1) {
    return [=](int) {
        clear(0, 0, 1);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, instances);
    };
}

Frame fromTop(bool /*other*/) {
    newVertexArray();
    program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, R"(
        layout(origin_upper_left) in vec4 gl_FragCoord;
        out vec4 color;
        void main() {
            if (gl_FragCoord.y > 64.0)
                discard;
            color = vec4(gl_FragCoord.y / 128.0, 0, 0, 1);
        })"}});
    return overBlue();
}

Frame fetch(bool /*other*/) {
    newVertexArray();
    program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, R"(
        #extension GL_EXT_shader_framebuffer_fetch : require
        inout vec4 color;
        void main() { color = color * 0.5 + vec4(0.25, 0, 0, 0.5); })"}});
    return overBlue(2);
}

Frame atomics(bool /*other*/) {
    glBindImageTexture(
        0,
        [] {
            const GLuint counts = newTexture(GL_TEXTURE_2D);
            glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, surfaceSize, surfaceSize);
            return counts;
        }(),
        0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    quadProgram(R"(
        layout(r32ui) uniform uimage2D counts;
        void main() { color = vec4(imageAtomicAdd(counts, ivec2(gl_FragCoord.xy), 1u) + 1u) / 4.0; })");
    return [](int) {
        const std::vector<GLuint> zeros(std::size_t{surfaceSize} * surfaceSize);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, surfaceSize, surfaceSize, GL_RED_INTEGER,
                        GL_UNSIGNED_INT, zeros.data());
        clear(0, 0, 1);
        drawQuad();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        drawQuad();
    };
}

// Its colour counts the fragments that came before it, wherever they are.
Frame counter(bool /*other*/) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, newBuffer(GL_SHADER_STORAGE_BUFFER, 4, nullptr));
    quadProgram(R"(
        layout(binding = 0) buffer Count { uint count; };
        void main() { color = vec4(atomicAdd(count, 1u) > 0u ? 1 : 0); })");
    return [draw = overBlue()](int frame) {
        constexpr GLuint zero = 0;
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof zero, &zero);
        draw(frame);
    };
}

// Its early tests write the depth, and then it discards.
Frame lateDiscard(bool /*other*/) {
    quadProgram(R"(
        layout(early_fragment_tests) in;
        void main() { if (uv.x < 2.0) discard; color = vec4(1); })");
    glEnable(GL_DEPTH_TEST);
    return overBlue();
}

// A cull distance takes it, or with --other a near plane at z = 0.
Frame cutAway(bool other) {
    newVertexArray();
    const std::string cut = other ? "gl_Position.z = -0.25;" : "gl_CullDistance[0] = -1.0;";
    program({{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, "
                                "gl_VertexID >> 1) * 2.0 - 1.0, 0, 1);" +
                                    cut + '}'},
             {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1); }"}});
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    return overBlue();
}

// The depth has 128 rows, and the colour 64 (or 192). 1 clears; 2 fills the lowest 32 rows.
Frame unevenTargets(bool other) {
    const GLuint flat = colorQuadProgram();
    newFramebuffer();
    attachTexture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    const GLuint color = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, surfaceSize, other ? 192 : 64);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
    glViewport(0, 0, surfaceSize, 32);
    glEnable(GL_DEPTH_TEST);
    return [=](int) {
        clear(0, 0, 1);
        fill(flat, {1, 0, 0, 1}, -0.5F);
    };
}

// 1 clears to blue; 2 would clear to red.
Frame discardedClear(bool /*other*/) {
    return [](int) {
        clear(0, 0, 1);
        glEnable(GL_RASTERIZER_DISCARD);
        clear(1, 0, 0);
        glDisable(GL_RASTERIZER_DISCARD);
    };
}

Frame smoothLine(bool /*other*/) {
    newVertexArray();
    program({{GL_VERTEX_SHADER,
              "void main() { gl_Position = vec4(gl_VertexID * 2 - 1, 0.003, 0, 1); }"},
             {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1, 0, 0, 0.75); }"}});
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    return [](int) {
        clear(0, 0, 1);
        glDrawArrays(GL_LINES, 0, 2);
    };
}

Frame twoSources(bool /*other*/) {
    quadProgram(R"(
        layout(location = 0, index = 1) out vec4 weight;
        void main() { color = vec4(1, 0, 0, 1); weight = vec4(0.25, 0.5, 0.75, 1); })");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR);
    return overBlue();
}

// Of 400 fragments, only number 350 passes.
Frame deep(bool /*other*/) {
    newVertexArray();
    program(
        {{GL_VERTEX_SHADER, R"(
        flat out int number;
        void main() {
            number = gl_InstanceID;
            gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0,
                               number == 350 ? -0.5 : 0.5, 1);
        })"},
         {GL_FRAGMENT_SHADER,
          "flat in int number; out vec4 color; void main() { color = vec4(number) / 400.0; }"}});
    glEnable(GL_DEPTH_TEST);
    glClearDepth(0.5);
    return overBlue(400);
}

// 1 clears; 2 draws only depth, through another framebuffer; 3 is hidden by that. The depth
// texture's format is unsized.
Frame depthFirst(bool other) {
    const GLuint flat = colorQuadProgram();
    const GLuint depth = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, surfaceSize, surfaceSize, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, nullptr);
    const GLuint early = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    const GLuint main = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glEnable(GL_DEPTH_TEST);
    return [=](int) {
        clear(0, 0, 1);
        bind(early);
        fill(flat, {1, 1, 1, 1}, other ? 0.5F : -0.5F);
        bind(main);
        fill(flat, {1, 0, 0, 1});
    };
}

// 1 clears a cube map to blue; 2 draws red into face 3 (or 4) by gl_Layer; 3 adds green to face 3.
Frame layers(bool other) {
    const GLuint flat = colorQuadProgram();
    const GLuint cube = newTexture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, surfaceSize, surfaceSize);
    const GLuint all = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, cube, 0);
    const GLuint one = newFramebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y,
                           cube, 0);
    const GLuint chooser = program(
        {{GL_VERTEX_SHADER, quadVertexSource},
         {GL_GEOMETRY_SHADER, R"(
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        uniform int face;
        void main() {
            for (int corner = 0; corner < 3; ++corner) {
                gl_Layer = face;
                gl_Position = gl_in[corner].gl_Position;
                EmitVertex();
            }
        })"},
         {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }"}});
    glUniform1i(uniform("face"), other ? 4 : 3);
    glBlendFunc(GL_ONE, GL_ONE);
    return [=](int) {
        bind(all);
        clear(0, 0, 1);
        glUseProgram(chooser);
        drawQuad();
        bind(one);
        glEnable(GL_BLEND);
        fill(flat, {0, 1, 0, 0});
        glDisable(GL_BLEND);
    };
}

// Into mip 1 of layer 1: 1 clears to blue; mips are made from a red mip 0; 2 draws green through a
// view; white is copied in (or grey); 3 makes no fragment.
Frame indirect(bool other) {
    const GLuint flat = colorQuadProgram();
    const GLuint source = newTexture(GL_TEXTURE_2D);
    const std::vector<std::uint8_t> white(std::size_t{64} * 64 * 4, other ? 128 : 255);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, white.data());
    const GLuint array = newTexture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 128, 128, 2);
    constexpr std::uint8_t red[] = {255, 0, 0, 255};
    glClearTexImage(array, 0, GL_RGBA, GL_UNSIGNED_BYTE, red);
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, array, GL_RGBA8, 1, 1, 1, 1);
    const GLuint viewed = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view, 0);
    const GLuint plain = newFramebuffer();
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 1, 1);
    return [=](int) {
        bind(plain);
        clear(0, 0, 1);
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
        bind(viewed);
        fill(flat, {0, 1, 0, 1});
        glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, array, GL_TEXTURE_2D_ARRAY, 1, 0, 0,
                           1, 64, 64, 1);
        bind(plain);
        glEnable(GL_RASTERIZER_DISCARD);
        drawQuad();
        glDisable(GL_RASTERIZER_DISCARD);
    };
}

// 1 clears two targets; 2 fills them, the second with NaN in its left half; 3 shows the first, in
// a window that is never cleared. `which` says where --other shows.
Frame deferred(bool other, int which) {
    const GLuint both = newFramebuffer();
    attachTexture(GL_COLOR_ATTACHMENT1, GL_RGBA8);
    attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA16F);
    constexpr GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, buffers);
    const GLuint geometry = quadProgram(R"(
        layout(location = 1) out vec4 normal;
        uniform float bend;
        void main() { color = vec4(0.25); normal = vec4(sqrt(uv.x - 0.5), bend, 0, 1); })");
    glUniform1f(uniform("bend"), other && which == 2 ? 1 : 0);
    const GLuint last = quadProgram(R"(
        uniform sampler2D image;
        uniform float exposure;
        void main() { color = texture(image, uv) * exposure; })");
    glUniform1f(uniform("exposure"), other && which == 3 ? 2 : 1);
    return [=](int) {
        bind(both);
        clear(0, 0, 0);
        glUseProgram(geometry);
        drawQuad();
        bind(0);
        glUseProgram(last);
        drawQuad();
    };
}

// Nothing is cleared. 1 covers the window's left half, or with --other nothing.
Frame vanishing(bool other) {
    const GLuint flat = colorQuadProgram();
    clear(0, 0, 0);
    glViewport(0, 0, surfaceSize / 2, surfaceSize);
    return [=](int) { fill(flat, {1, 0, 0, 1}, other ? 2 : 0); };
}

// 1 clears; 2 fills sample 1 (or 2).
Frame oneSample(bool other) {
    const GLuint flat = colorQuadProgram();
    newFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    glSampleMaski(0, other ? 4 : 2);
    return [=](int) {
        clear(0, 0, 0);
        glEnable(GL_SAMPLE_MASK);
        fill(flat, {1, 0, 0, 1});
        glDisable(GL_SAMPLE_MASK);
    };
}

// 1 is a dispatch that sets the third float of a buffer; 2 clears.
Frame storage(bool other) {
    constexpr float zeros[4] = {};
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     newBuffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros));
    program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Results { float results[]; };
        uniform float value;
        void main() { results[2] = value; })"}});
    glUniform1f(uniform("value"), other ? 0.1F : 1);
    return [](int) {
        glDispatchCompute(1, 1, 1);
        clear(0, 0, 1);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const std::map<std::string, std::function<Frame(bool)>> scenes{
        {"from_top", fromTop},
        {"fetch", fetch},
        {"atomics", atomics},
        {"counter", counter},
        {"late_discard", lateDiscard},
        {"cut_away", cutAway},
        {"uneven_targets", unevenTargets},
        {"discarded_clear", discardedClear},
        {"smooth_line", smoothLine},
        {"two_sources", twoSources},
        {"deep", deep},
        {"depth_first", depthFirst},
        {"layers", layers},
        {"indirect", indirect},
        {"second_target", [](bool other) { return deferred(other, 2); }},
        {"post_process", [](bool other) { return deferred(other, 3); }},
        {"vanishing", vanishing},
        {"one_sample", oneSample},
        {"storage", storage}};
    const char* name = arguments.text("--scene");
    expect(name != nullptr && scenes.contains(name), "--scene with the name of one");
    run({name, {}, [&] { return scenes.at(name)(arguments.has("--other")); }}, arguments);
}
