// Forty textures of a megabyte, of which the frame reaches a few, each in another way. They are
// made in order, so texture n has the name n, and that number in the red of each texel.
#include "tests/programs/harness/drawing.h"

#include <array>

namespace stillframe::programs {
namespace {

constexpr GLsizei side = 512;
using Textures = std::array<GLuint, 41>; // by number

GLuint filledTexture(int number) {
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    if (number % 2 == 0)
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    const std::array<GLubyte, 4> texel{GLubyte(number), GLubyte(number * 37), 200, 255};
    glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
    return texture;
}

GLuint framebufferOf(GLuint texture) {
    const GLuint framebuffer = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

void copyCorner(GLuint from, GLuint to) {
    glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 200, 200, 0, 200, 200,
                       1);
}

Frame largeTextures() {
    Textures textures{};
    for (int number = 1; number <= 40; ++number)
        textures.at(number) = filledTexture(number);
    newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, side, side, 0, GL_RG, GL_UNSIGNED_BYTE,
                 nullptr);
    framebufferOf(textures[30]);
    const GLuint drawnTo = framebufferOf(textures[2]);
    const GLuint blitted = framebufferOf(textures[3]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, textures[4]);
    glEndList();
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    texturedQuadProgram();
    // Reading a texture in this context must neither obey nor disturb these.
    glPixelStorei(GL_PACK_ROW_LENGTH, 3);
    glPixelTransferf(GL_GREEN_BIAS, 0.25F);
    newBuffer(GL_PIXEL_PACK_BUFFER, 16, nullptr);
    return [=](int frame) {
        int cells = 0;
        const auto draw = [&] {
            cell(cells++, 4);
            drawQuad();
        };
        const auto show = [&](int number) {
            glBindTexture(GL_TEXTURE_2D, textures.at(number));
            draw();
        };
        clearBackground(frame);
        draw();
        // What these held before the writes must be read first.
        glBindFramebuffer(GL_FRAMEBUFFER, drawnTo);
        draw();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        show(2);
        copyCorner(textures[5], textures[6]);
        copyCorner(textures[7], textures[5]);
        show(6);
        glBlitNamedFramebuffer(blitted, 0, 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glCallList(list);
        draw();
        glBindTextures(0, 2, &textures[8]);
        draw();
        glNewList(list + 1, GL_COMPILE_AND_EXECUTE);
        show(10);
        glEndList();
        glCallList(list + 1);
        glDeleteLists(list + 1, 1);
        show(1);
    };
}

const Registration scenes{{"large_textures", {Api::Compatibility}, largeTextures}};

} // namespace
} // namespace stillframe::programs
