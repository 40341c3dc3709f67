// Scenes that keep to OpenGL ES 2, where few textures can be read back.
#include "tests/programs/harness/drawing.h"

#include <cstring>

namespace stillframe::programs {
namespace {

constexpr GLenum etc1 = 0x8D64; // GL_ETC1_RGB8_OES, which the desktop headers lack
constexpr GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};

GLuint es2Program(const std::string& fragment) {
    const GLuint shown =
        attach({{GL_VERTEX_SHADER, R"(
        attribute vec2 corner;
        attribute vec4 tint;
        varying vec2 uv;
        varying vec4 shade;
        void main() {
            uv = corner;
            shade = tint;
            gl_Position = vec4(corner * 2.0 - 1.0, corner.x - 0.5, 1);
        })"},
                {GL_FRAGMENT_SHADER, "varying vec2 uv; varying vec4 shade;" + fragment}});
    glBindAttribLocation(shown, 3, "corner");
    glBindAttribLocation(shown, 1, "tint");
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(3);
    return use(link(shown));
}

GLuint es2TextureProgram() {
    return es2Program(
        "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }");
}

Frame textures() {
    es2TextureProgram();
    constexpr GLenum formats[][2] = {
        {GL_LUMINANCE, GL_UNSIGNED_BYTE},       {GL_ALPHA, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE}, {GL_RGB, GL_UNSIGNED_BYTE},
        {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},      {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
        {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}};
    std::vector<GLuint> names;
    for (const auto& [format, type] : formats) {
        names.push_back(newTexture(GL_TEXTURE_2D));
        glTexImage2D(GL_TEXTURE_2D, 0, format, 8, 8, 0, format, type, noise(256, format).data());
        glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 2, 3, 3, format, type, noise(64, type).data());
    }
    names.push_back(noiseTexture(1, 256));
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    return [names](int frame) {
        clearBackground(frame);
        int index = 0;
        for (const GLuint name : names) {
            cell(index++, 3);
            glBindTexture(GL_TEXTURE_2D, name);
            drawQuad();
        }
    };
}

// ETC1 is an extension. ETC2 decodes the same blocks, for drivers that have only that.
Frame etcTexture() {
    es2TextureProgram();
    const auto* extensions = reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS));
    const bool hasEtc1 = std::strstr(extensions, "GL_OES_compressed_ETC1_RGB8_texture");
    auto blocks = noise(16 * 8, 1);
    for (std::size_t block = 0; block < blocks.size(); block += 8)
        blocks[block + 3] &= ~2; // individual mode, in which all bit patterns are valid
    newTexture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, hasEtc1 ? etc1 : GL_COMPRESSED_RGB8_ETC2, 16, 16, 0,
                           blocks.size(), blocks.data());
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

Frame cubeMap() {
    es2Program(R"(
        uniform samplerCube image;
        void main() {
            float angle = uv.x * 6.283;
            gl_FragColor = textureCube(image, vec3(cos(angle), uv.y * 6.0 - 3.0, sin(angle)));
        })");
    newTexture(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; ++face)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_LUMINANCE, 4, 4, 0, GL_LUMINANCE,
                     GL_UNSIGNED_BYTE, noise(16, face).data());
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

Frame clientArrays() {
    es2Program("void main() { gl_FragColor = shade; }");
    const GLfixed colors[] = {65536, 0, 0, 0, 65536, 0, 0, 0, 65536, 40000, 40000, 0};
    newBuffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    glVertexAttribPointer(1, 3, GL_FIXED, GL_FALSE, 0, nullptr);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttrib4f(1, 1, 0.5F, 0, 1);
    return [](int frame) {
        const GLubyte order[] = {3, 1, 2};
        clearBackground(frame);
        cell(0, 2);
        drawQuad();
        glEnableVertexAttribArray(1);
        cell(3, 2);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, order);
        glDisableVertexAttribArray(1);
        glVertexAttrib4f(1, 1, phase(frame), 0, 1);
    };
}

// The 16-bit depth buffer is drawn once, and decides where later frames can paint.
Frame oldFramebuffer() {
    const GLuint show = es2TextureProgram();
    const GLuint paint = es2Program("void main() { gl_FragColor = shade; }");
    const GLuint texture = noiseTexture(1, surfaceSize);
    const GLuint framebuffer = newFramebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    expectComplete();
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glEnable(GL_DEPTH_TEST);
        glUseProgram(paint);
        glVertexAttrib4f(1, 1, phase(frame), 0, 1);
        cell(frame % 9, 3);
        drawQuad();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glUseProgram(show);
        wholeSurface();
        drawQuad();
    };
}

const Registration scenes{
    {"es2_textures", {Api::Es2}, textures},
    {"es2_etc_texture", {Api::Es2}, etcTexture},
    {"es2_cube_map", {Api::Es2}, cubeMap},
    {"es2_client_arrays", {Api::Es2}, clientArrays},
    {"es2_old_framebuffer", {Api::Es2}, oldFramebuffer},
};

} // namespace
} // namespace stillframe::programs
