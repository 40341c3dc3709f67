// Scenes of buffer contents: blocks, mappings, growth and pixel transfers.
#include "tests/programs/harness/drawing.h"

#include <cstring>
#include <memory>

namespace stillframe::programs {
namespace {

void tintBlockProgram() {
    quadProgram(R"(
        layout(std140, binding = 0) uniform Block { vec4 tint; };
        void main() { color = tint * (0.5 + uv.x); })");
}

void writeTint(void* memory, float red, float green, float blue) {
    const GLfloat tint[] = {red, green, blue, 1};
    std::memcpy(memory, tint, sizeof tint);
}

void* mapPersistently(GLbitfield storage, GLbitfield access) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | storage;
    glNamedBufferStorage(buffer, 1024, nullptr, flags);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 16);
    return glMapNamedBufferRange(buffer, 256, 512, flags | access);
}

Frame uniformBuffers() {
    const GLuint shown = quadProgram(R"(
        layout(std140) uniform Moved { vec4 left; };
        layout(std140, binding = 1) uniform Fixed { vec4 right; };
        void main() { color = uv.x < 0.5 ? left : right; })");
    glUniformBlockBinding(shown, glGetUniformBlockIndex(shown, "Moved"), 6);
    GLfloat values[68] = {0.2F, 0.9F, 0.2F, 1};
    writeTint(values + 64, 0.9F, 0.4F, 0);
    const GLuint buffer = newBuffer(GL_UNIFORM_BUFFER, sizeof values, values);
    glBindBufferRange(GL_UNIFORM_BUFFER, 6, buffer, 256, 16);
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    return [](int frame) {
        const GLfloat blue = phase(frame);
        clearBackground(frame);
        cell(0, 2);
        drawQuad();
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_UNIFORM_BUFFER, 8, 264, 4);
        glBufferSubData(GL_UNIFORM_BUFFER, 8, 4, &blue);
        cell(3, 2);
        drawQuad();
    };
}

Frame coherentMap() {
    tintBlockProgram();
    void* memory = mapPersistently(GL_MAP_COHERENT_BIT, 0);
    writeTint(memory, 1, 1, 1);
    return [memory](int frame) {
        clearBackground(frame);
        for (int i = 0; i < 4; ++i) {
            cell(i, 2);
            drawQuad(); // the first one with what the previous frame wrote
            glFinish();
            writeTint(memory, i / 3.0F, phase(frame), 0.5F);
        }
    };
}

Frame flushedMap() {
    tintBlockProgram();
    void* memory = mapPersistently(0, GL_MAP_FLUSH_EXPLICIT_BIT);
    return [memory](int frame) {
        clearBackground(frame);
        for (int i = 0; i < 4; ++i) {
            writeTint(memory, i / 3.0F, phase(frame), 0.5F);
            glFlushMappedBufferRange(GL_UNIFORM_BUFFER, 0, 16);
            glMemoryBarrier(GL_ALL_BARRIER_BITS); // NVIDIA keeps uniforms in a cache
            cell(i, 2);
            drawQuad();
            glFinish();
        }
    };
}

// Half of the colour is written before the swap and half after it, into one mapping.
Frame mapAcrossFrames() {
    tintBlockProgram();
    const GLfloat initial[8] = {0, 0, 0.7F, 1};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0,
                     newBuffer(GL_UNIFORM_BUFFER, sizeof initial, initial, GL_DYNAMIC_DRAW));
    const auto mapped = std::make_shared<GLfloat*>();
    const auto map = [mapped](int frame) {
        *mapped =
            static_cast<GLfloat*>(glMapBufferRange(GL_UNIFORM_BUFFER, 0, 8, GL_MAP_WRITE_BIT));
        (*mapped)[0] = 1 - phase(frame);
    };
    map(0);
    cell(0, 1);
    return [=](int frame) {
        clearBackground(frame);
        (*mapped)[1] = phase(frame);
        expect(glUnmapBuffer(GL_UNIFORM_BUFFER), "the buffer to be mapped still");
        drawQuad();
        map(frame);
    };
}

Frame growingBuffer() {
    vertexColorProgram();
    newVertexArray();
    const auto points = [](int count, int seed) {
        glBufferData(GL_ARRAY_BUFFER, count * 8, nullptr, GL_STREAM_DRAW);
        std::memcpy(glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY), noise(count * 8, seed).data(),
                    count * 8);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    };
    newBuffer(GL_ARRAY_BUFFER, 0, nullptr);
    points(3, 0);
    glVertexAttribPointer(0, 2, GL_SHORT, GL_TRUE, 8, nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 8, offset(4));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return [points](int frame) {
        const int count = 3 + frame % 64 * 300;
        clearBackground(frame);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        points(count, frame);
        glDrawArrays(GL_POINTS, 0, count);
    };
}

struct PixelStore {
    GLenum name;
    GLint value;
};
constexpr PixelStore oddPixelStore[] = {
    {GL_UNPACK_ALIGNMENT, 8}, {GL_UNPACK_ROW_LENGTH, 13}, {GL_UNPACK_SKIP_PIXELS, 3},
    {GL_UNPACK_SKIP_ROWS, 2}, {GL_PACK_ALIGNMENT, 2},     {GL_PACK_ROW_LENGTH, 11},
    {GL_PACK_SKIP_PIXELS, 1}, {GL_PACK_SKIP_ROWS, 4},
};

// Pixels go from the surface into the pack buffer, and from there back into a texture.
Frame pixelBuffers() {
    texturedQuadProgram();
    const GLuint untouched = noiseTexture(1, 7);
    const GLuint updated = noiseTexture(2, 7);
    const GLuint buffer = newBuffer(GL_PIXEL_UNPACK_BUFFER, 1024, noise(1024, 3).data());
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (const auto [name, value] : oddPixelStore)
        glPixelStorei(name, value);
    return [=](int frame) {
        for (const auto [name, value] : oddPixelStore) {
            GLint found = 0;
            glGetIntegerv(name, &found);
            expect(found == value, "the pixel store state to be as it was left");
        }
        clearBackground(frame);
        cell(0, 2);
        glBindTexture(GL_TEXTURE_2D, untouched);
        drawQuad();
        cell(1, 2);
        glBindTexture(GL_TEXTURE_2D, updated);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 7, 7, GL_RGBA, GL_UNSIGNED_BYTE, offset(16));
        drawQuad();
        glReadPixels(5 + frame % 50, 6, 7, 5, GL_RGBA, GL_UNSIGNED_BYTE, offset(8));

        // From client memory that is no longer than the unpack state needs.
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(56 * 4 + (3 + 5) * 4, frame).data());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
        cell(2, 2);
        drawQuad();
    };
}

Frame directStateAccess() {
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 3) in vec2 position;
        out vec2 uv;
        void main() { uv = position; gl_Position = vec4(position, 0, 1); })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(binding = 2) uniform sampler2D image;
        in vec2 uv;
        out vec4 color;
        void main() { color = texture(image, uv); })"}});
    const GLfloat corners[] = {-1, -1, 1, -0.8F, 0, 1};
    const GLubyte order[] = {2, 0, 1};
    GLuint buffers[2] = {};
    GLuint textures[2] = {};
    GLuint array = 0;
    GLuint framebuffer = 0;
    glCreateBuffers(2, buffers);
    glNamedBufferStorage(buffers[0], sizeof corners, corners, 0); // cannot be mapped or rewritten
    glNamedBufferData(buffers[1], sizeof order, order, GL_STATIC_DRAW);
    glCreateVertexArrays(1, &array);
    glVertexArrayVertexBuffer(array, 1, buffers[0], 0, 8);
    glVertexArrayElementBuffer(array, buffers[1]);
    glVertexArrayAttribFormat(array, 3, 2, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribBinding(array, 3, 1);
    glEnableVertexArrayAttrib(array, 3);
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    glTextureStorage2D(textures[0], 4, GL_RGBA8, 8, 8);
    glTextureSubImage2D(textures[0], 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(256, 1).data());
    glGenerateTextureMipmap(textures[0]);
    glTextureStorage2D(textures[1], 2, GL_RGBA8, 64, 64);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT1, textures[1], 1);
    glNamedFramebufferDrawBuffer(framebuffer, GL_COLOR_ATTACHMENT1);
    glNamedFramebufferReadBuffer(framebuffer, GL_COLOR_ATTACHMENT1);
    glViewport(0, 0, 32, 32);
    return [=](int frame) {
        const GLfloat background[] = {phase(frame), 0.2F, 0.2F, 1};
        glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, background);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glBindVertexArray(array);
        glBindTextures(2, 1, textures);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, nullptr);
        glBindTextures(2, 1, nullptr);
        glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 32, 32, 0, 0, surfaceSize, surfaceSize,
                               GL_COLOR_BUFFER_BIT, GL_LINEAR);
    };
}

const Registration scenes{
    {"uniform_buffers", {Api::Core}, uniformBuffers},
    {"es3_uniform_buffers", {Api::Es3}, uniformBuffers},
    {"coherent_map", {Api::Core}, coherentMap},
    {"flushed_map", {Api::Core}, flushedMap},
    {"map_across_frames", {Api::Core}, mapAcrossFrames},
    {"es3_map_across_frames", {Api::Es3}, mapAcrossFrames},
    {"growing_buffer", {Api::Core}, growingBuffer},
    {"pixel_buffers", {Api::Core}, pixelBuffers},
    {"es3_pixel_buffers", {Api::Es3}, pixelBuffers},
    {"direct_state_access", {Api::Core}, directStateAccess},
};

} // namespace
} // namespace stillframe::programs
