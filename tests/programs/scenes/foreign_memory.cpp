// Scenes of texels that are reached by other means than a texture's name.
#include "tests/programs/harness/drawing.h"

#include <EGL/eglext.h>
#include <array>
#include <cstring>

namespace stillframe::programs {
namespace {

bool hasExtension(const char* name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (int i = 0; i < count; ++i)
        if (std::strcmp(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)), name) == 0)
            return true;
    return false;
}

constexpr GLenum external = 0x8D65;

void bindImage(GLenum target, EGLImage image) {
    reinterpret_cast<void (*)(GLenum, void*)>(eglGetProcAddress("glEGLImageTargetTexture2DOES"))(
        target, image);
}

// Two textures in unshared contexts have one storage, and the frame writes it through the other.
Frame eglImage() {
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext writer = eglGetCurrentContext();
    EGLContext reader = createContext();
    EGLImage image = eglCreateImage(eglGetCurrentDisplay(), writer, EGL_GL_TEXTURE_2D,
                                    offset(noiseTexture(1)), nullptr);
    expect(image != EGL_NO_IMAGE, "an EGL image");
    glFinish();
    makeCurrent(surface, reader);
    texturedQuadProgram();
    newTexture(GL_TEXTURE_2D);
    bindImage(GL_TEXTURE_2D, image);
    cell(0, 1);
    return [=](int frame) {
        makeCurrent(EGL_NO_SURFACE, writer);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 2, 2, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(64, frame).data());
        glFinish();
        makeCurrent(surface, reader);
        clearBackground(frame);
        drawQuad();
        glFinish();
    };
}

// One context draws to one storage under two names in turn, and shows it under the other.
Frame eglImageDrawnTwice() {
    const GLuint source = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
    EGLImage image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(),
                                    EGL_GL_TEXTURE_2D, offset(source), nullptr);
    expect(image != EGL_NO_IMAGE, "an EGL image");
    const GLuint sibling = newTexture(GL_TEXTURE_2D);
    bindImage(GL_TEXTURE_2D, image);
    const std::array textures{source, sibling};
    std::array<GLuint, 2> framebuffers{};
    for (const int at : {0, 1}) {
        framebuffers[at] = newFramebuffer();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[at],
                               0);
    }
    texturedQuadProgram();
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        for (const int at : {0, 1}) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[at]);
            glClearColor(float(at), 1, at == 0 ? phase(frame) : 0, 1);
            glClear(GL_COLOR_BUFFER_BIT);
            glFinish();
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glBindTexture(GL_TEXTURE_2D, textures[1 - at]);
            cell(at, 2);
            drawQuad();
            glFinish();
        }
    };
}

Frame externalImageLoad() {
    const GLuint source = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(256, 1).data());
    EGLImage image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(),
                                    EGL_GL_TEXTURE_2D, offset(source), nullptr);
    const GLuint texture = newTexture(external);
    bindImage(external, image);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    newVertexArray();
    program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, R"(#version 320 es
        layout(binding = 0, rgba8) readonly uniform highp image2D video;
        in highp vec2 uv;
        out highp vec4 color;
        void main() { color = imageLoad(video, ivec2(uv * 8.0)); })"}});
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

// As a video player does: the picture is decoded elsewhere, and may come in a new image each time.
Frame externalTexture(bool newImages) {
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext decoder = eglGetCurrentContext();
    EGLContext player = createContext();
    const auto newImage = [decoder](int seed) {
        EGLImage image = eglCreateImage(eglGetCurrentDisplay(), decoder, EGL_GL_TEXTURE_2D,
                                        offset(noiseTexture(seed)), nullptr);
        expect(image != EGL_NO_IMAGE, "an EGL image");
        glFinish();
        return image;
    };
    const auto show = [=](EGLImage image) {
        makeCurrent(surface, player);
        bindImage(external, image);
    };
    EGLImage first = newImage(1);
    makeCurrent(surface, player);
    newTexture(external);
    show(first);
    newVertexArray();
    program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, R"(#version 320 es
        #extension GL_OES_EGL_image_external_essl3 : require
        uniform highp samplerExternalOES video;
        in highp vec2 uv;
        out highp vec4 color;
        void main() { color = texture(video, uv); })"}});
    cell(0, 1);
    return [=](int frame) {
        if (newImages) {
            makeCurrent(EGL_NO_SURFACE, decoder);
            show(newImage(frame));
        }
        clearBackground(frame);
        drawQuad();
    };
}

// A driver without the extension refuses the call, and the texture is then bound as usual.
Frame bindlessHandle() {
    const GLuint texture = noiseTexture(1);
    const GLuint64 handle = EXTENSION(glGetTextureHandleARB)(texture);
    if (hasExtension("GL_ARB_bindless_texture")) {
        newVertexArray();
        program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, R"(
            #extension GL_ARB_bindless_texture : require
            layout(std140, binding = 0) uniform Block { uvec2 handle; };
            in vec2 uv;
            out vec4 color;
            void main() { color = texture(sampler2D(handle), uv); })"}});
        const GLuint64 block[] = {handle, 0};
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, newBuffer(GL_UNIFORM_BUFFER, sizeof block, block));
        EXTENSION(glMakeTextureHandleResidentARB)(handle);
        glBindTexture(GL_TEXTURE_2D, 0);
    } else {
        expectError(GL_INVALID_OPERATION, "an extension that the driver lacks");
        texturedQuadProgram();
    }
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

const Registration scenes{
    {"egl_image", {Api::Es3}, eglImage},
    {"egl_image_drawn_twice", {Api::Es3}, eglImageDrawnTwice},
    {"external_image_load", {Api::Es3}, externalImageLoad},
    {"external_texture", {Api::Es3}, [] { return externalTexture(false); }},
    {"external_frames", {Api::Es3}, [] { return externalTexture(true); }},
    {"bindless_handle", {Api::Core}, bindlessHandle},
};

} // namespace
} // namespace stillframe::programs
