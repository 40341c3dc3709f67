// Scenes of render targets whose contents outlive a frame.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

void blitToSurface(GLuint framebuffer) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, surfaceSize, surfaceSize, 0, 0, surfaceSize, surfaceSize,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer); // and it stays bound across the swap
}

// A slanted triangle: its edges cover some samples of a pixel and not others.
void wedgeProgram() {
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 1) uniform vec3 place; // angle, radius, depth
        void main() {
            float angle = place.x + 2.1 * float(gl_VertexID);
            gl_Position = vec4(place.y * vec2(cos(angle), sin(angle)), place.z, 1);
        })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec4 tint;
        out vec4 color;
        void main() { color = tint; })"}});
}

void wedge(float angle, float radius, float depth) {
    glUniform3f(1, angle, radius, depth);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// Draws colour, depth and stencil once. Frames then add light where the old depth and stencil
// allow it, and never clear.
Frame paintOverOldContents(GLuint framebuffer) {
    wedgeProgram();
    clearBackground(0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glUniform4f(0, 0.8F, 0.1F, 0.1F, 1);
    wedge(0.3F, 0.6F, -0.5F);
    glStencilFunc(GL_ALWAYS, 0xa5, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glUniform4f(0, 0.1F, 0.1F, 0.8F, 1);
    wedge(1.4F, 1, 0.5F);
    glStencilFunc(GL_EQUAL, 0xa5, 0xff);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glUniform4f(0, 0, 0.1F, 0, 0);
    return [framebuffer](int frame) {
        glDisable(GL_STENCIL_TEST);
        wedge(phase(frame), 0.9F, 0);
        glEnable(GL_STENCIL_TEST);
        wedge(0, 3, -0.9F);
        if (framebuffer != 0)
            blitToSurface(framebuffer);
    };
}

Frame oldRenderbuffers(int samples) {
    const GLuint framebuffer = newFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attachRenderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    expectComplete();
    return paintOverOldContents(framebuffer);
}

Frame multisampleTextures() {
    newFramebuffer();
    const GLuint plain = newTexture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA16F, 16, 16, GL_TRUE);
    const GLuint array = newTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY);
    glTexStorage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 4, GL_RGBA8, 16, 16, 2, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, plain,
                           0);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, array, 0, 1);
    const GLenum both[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, both);
    expectComplete();
    quadProgram(R"(
        layout(location = 1) out vec4 second;
        void main() {
            color = vec4(uv, float(gl_SampleID) / 3.0, 1);
            second = color.bgra;
        })");
    glViewport(0, 0, 16, 16);
    drawQuad();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quadProgram(R"(
        layout(binding = 0) uniform highp sampler2DMS plain;
        layout(binding = 1) uniform highp sampler2DMSArray array;
        void main() {
            ivec2 at = ivec2(fract(uv * vec2(4, 2)) * 16.0);
            int index = int(uv.x * 4.0);
            color = uv.y < 0.5 ? texelFetch(plain, at, index)
                               : texelFetch(array, ivec3(at, 1), index);
        })");
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, array);
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

Frame multipleTargets() {
    const GLuint framebuffer = newFramebuffer();
    attachTexture(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    glActiveTexture(GL_TEXTURE1);
    attachTexture(GL_COLOR_ATTACHMENT2, GL_RGBA16F);
    glActiveTexture(GL_TEXTURE2);
    attachTexture(GL_COLOR_ATTACHMENT3, GL_RG32UI);
    const GLenum targets[] = {GL_COLOR_ATTACHMENT0, GL_NONE, GL_COLOR_ATTACHMENT2,
                              GL_COLOR_ATTACHMENT3};
    glDrawBuffers(4, targets);
    expectComplete();
    if (currentApi() == Api::Core)
        glEnable(GL_FRAMEBUFFER_SRGB);
    const GLfloat grey[] = {0.2F, 0.2F, 0.2F, 1};
    glClearBufferfv(GL_COLOR, 0, grey);
    glClearBufferfv(GL_COLOR, 2, grey);
    const GLuint write = quadProgram(R"(
        layout(location = 2) out vec4 added;
        layout(location = 3) out uvec4 count;
        void main() {
            color = vec4(uv, 0.5, 1);
            added = vec4(uv.yxy / 8.0, 0);
            count = uvec4(uv * 255.0, 0, 0);
        })");
    glEnablei(GL_BLEND, 2);
    glBlendFunci(2, GL_ONE, GL_ONE);
    glColorMaski(2, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    const GLuint show = quadProgram(R"(
        layout(binding = 0) uniform highp sampler2D encoded;
        layout(binding = 1) uniform highp sampler2D added;
        layout(binding = 2) uniform highp usampler2D count;
        void main() {
            vec2 at = vec2(fract(uv.x * 3.0), uv.y);
            color = uv.x < 0.333 ? texture(encoded, at)
                  : uv.x < 0.667 ? texture(added, at) : vec4(texture(count, at)) / 255.0;
        })");
    return [=](int frame) {
        const GLuint count[] = {GLuint(frame % 16 * 16), 90, 0, 0};
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glClearBufferuiv(GL_COLOR, 3, count);
        cell(frame % 4, 2);
        glUseProgram(write);
        drawQuad();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        wholeSurface();
        glUseProgram(show);
        drawQuad();
    };
}

// A framebuffer that is not bound keeps its deleted attachment alive.
Frame deletedAttachment() {
    const GLuint framebuffer = newFramebuffer();
    const GLuint texture = noiseTexture(1, surfaceSize);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &texture);
    return [framebuffer](int frame) {
        clearBackground(frame);
        glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 16, 16, 8, 8, 120, 120, GL_COLOR_BUFFER_BIT,
                               GL_NEAREST);
    };
}

// The framebuffer's default size decides which texels the fragments write.
Frame noAttachments() {
    const GLuint write = quadProgram(R"(
        layout(rgba8, binding = 0) writeonly uniform highp image2D image;
        layout(location = 0) uniform float blue;
        void main() { imageStore(image, ivec2(gl_FragCoord.xy), vec4(uv * 8.0, blue, 1)); })");
    const GLuint show = texturedQuadProgram();
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 16, 16);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE,
                    noise(1024, 1).data());
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    const GLuint framebuffer = newFramebuffer();
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 11);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 7);
    expectComplete();
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glUseProgram(write);
        glUniform1f(0, phase(frame));
        drawQuad();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(show);
        drawQuad();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    };
}

const Registration scenes{
    {"old_surface", {Api::Core}, [] { return paintOverOldContents(0); }},
    {"es3_old_surface", {Api::Es3}, [] { return paintOverOldContents(0); }},
    {"old_multisample_surface", {.samples = 4}, [] { return paintOverOldContents(0); }},
    {"old_renderbuffers", {Api::Core}, [] { return oldRenderbuffers(0); }},
    {"es3_old_renderbuffers", {Api::Es3}, [] { return oldRenderbuffers(0); }},
    {"multisample_renderbuffers", {Api::Core}, [] { return oldRenderbuffers(4); }},
    {"es3_multisample_renderbuffers", {Api::Es3}, [] { return oldRenderbuffers(4); }},
    {"multisample_textures", {Api::Core}, multisampleTextures},
    {"es3_multisample_textures", {Api::Es3}, multisampleTextures},
    {"multiple_targets", {Api::Core}, multipleTargets},
    {"es3_multiple_targets", {Api::Es3}, multipleTargets},
    {"deleted_attachment", {Api::Core}, deletedAttachment},
    {"no_attachments", {Api::Core}, noAttachments},
    {"es3_no_attachments", {Api::Es3}, noAttachments},
};

} // namespace
} // namespace stillframe::programs
