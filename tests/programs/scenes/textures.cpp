// Scenes of texture targets, levels, samplers, views and updates.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

// Allocates two levels and fills both.
void fill(GLenum target, int layers) {
    newTexture(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 1);
    for (int level = 0; level < 2; ++level) {
        const int size = 8 >> level;
        const auto texels = noise(8 * 8 * 12 * 4, target + level);
        if (target == GL_TEXTURE_1D) {
            glTexImage1D(target, level, GL_RGBA8, size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         texels.data());
        } else if (target == GL_TEXTURE_1D_ARRAY) {
            glTexImage2D(target, level, GL_RGBA8, size, layers, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         texels.data());
        } else if (target == GL_TEXTURE_CUBE_MAP) {
            for (int face = 0; face < 6; ++face)
                glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA8, size, size, 0,
                             GL_RGBA, GL_UNSIGNED_BYTE, &texels[face * 256]);
        } else {
            glTexImage3D(target, level, GL_RGBA8, size, size,
                         target == GL_TEXTURE_3D ? layers >> level : layers, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, texels.data());
        }
    }
}

// All targets are bound on the same unit at once.
Frame textureTargets() {
    std::vector<GLuint> programs;
    const auto show = [&](const std::string& sampler, const std::string& lookUp) {
        programs.push_back(quadProgram("uniform highp " + sampler + R"( image;
            void main() {
                float level = step(0.5, uv.y);
                float angle = uv.x * 6.283;
                vec3 around = vec3(cos(angle), 3.0 * cos(uv.y * 12.566), sin(angle));
                color = )" + lookUp + "; }"));
    };
    fill(GL_TEXTURE_3D, 4);
    show("sampler3D", "textureLod(image, vec3(uv * 3.0, uv.x), level)");
    fill(GL_TEXTURE_2D_ARRAY, 3);
    show("sampler2DArray", "textureLod(image, vec3(uv * 3.0, uv.x * 2.4), level)");
    fill(GL_TEXTURE_CUBE_MAP, 6);
    show("samplerCube", "textureLod(image, around, level)");
    fill(GL_TEXTURE_CUBE_MAP_ARRAY, 12);
    show("samplerCubeArray", "textureLod(image, vec4(around, fract(uv.x * 4.0)), level)");
    newTexture(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8,
                     newBuffer(GL_TEXTURE_BUFFER, 512, noise(512, 1).data()), 256, 64);
    show("samplerBuffer", "texelFetch(image, int(uv.x * 16.0))");
    if (currentApi() == Api::Core) {
        fill(GL_TEXTURE_1D, 1);
        show("sampler1D", "textureLod(image, uv.x, level)");
        fill(GL_TEXTURE_1D_ARRAY, 3);
        show("sampler1DArray", "textureLod(image, vec2(uv.x, fract(uv.y * 2.0) * 2.4), level)");
        newTexture(GL_TEXTURE_RECTANGLE);
        glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     noise(60, 2).data());
        show("sampler2DRect", "texture(image, uv * vec2(5, 3))");
    }
    return [programs](int frame) {
        clearBackground(frame);
        int index = 0;
        for (const GLuint shown : programs) {
            cell(index++, 3);
            glUseProgram(shown);
            drawQuad();
        }
    };
}

template <bool useStrayLevel>
Frame incompleteTextures() {
    texturedQuadProgram();
    const auto level = [](int number, int size) {
        glTexImage2D(GL_TEXTURE_2D, number, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     noise(size * size * 4, number + size).data());
    };
    const GLuint noLevelZero = newTexture(GL_TEXTURE_2D);
    level(2, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
    const GLuint mismatched = newTexture(GL_TEXTURE_2D);
    level(0, 8);
    level(1, 5);
    const GLuint needsMipmaps = noiseTexture(3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return [=](int frame) {
        const auto show = [](int index, GLuint texture, GLenum name, GLint during, GLint after) {
            cell(index, 2);
            glBindTexture(GL_TEXTURE_2D, texture);
            glTexParameteri(GL_TEXTURE_2D, name, during);
            drawQuad();
            glTexParameteri(GL_TEXTURE_2D, name, after);
        };
        clearBackground(frame);
        show(0, noLevelZero, GL_TEXTURE_WRAP_S, GL_REPEAT, GL_REPEAT);
        show(1, mismatched, GL_TEXTURE_BASE_LEVEL, useStrayLevel ? 1 : 0, 0);
        show(2, mismatched, GL_TEXTURE_BASE_LEVEL, 0, 0);
        show(3, needsMipmaps, GL_TEXTURE_MIN_FILTER, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR);
    };
}

Frame samplers() {
    quadProgram(R"(
        layout(binding = 1) uniform highp sampler2D own;
        layout(binding = 5) uniform highp sampler2D bordered;
        layout(binding = 6) uniform highp sampler2DShadow shadow;
        void main() {
            vec2 at = uv * 3.0 - 1.0;
            color = uv.x < 0.4 ? texture(own, at) : texture(bordered, at);
            color.b = texture(shadow, vec3(uv, 0.5));
        })");
    glActiveTexture(GL_TEXTURE1);
    const GLuint texture = noiseTexture(1);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ALPHA);
    GLuint names[2] = {};
    glGenSamplers(2, names);
    const GLfloat border[] = {1, 0.5F, 0, 1};
    glSamplerParameteri(names[0], GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glSamplerParameterfv(names[0], GL_TEXTURE_BORDER_COLOR, border);
    glSamplerParameterf(names[0], GL_TEXTURE_MIN_LOD, 1.25F);
    glActiveTexture(GL_TEXTURE5);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(5, names[0]);
    glActiveTexture(GL_TEXTURE6);
    newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_SHORT, noise(32, 2).data());
    glSamplerParameteri(names[1], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(names[1], GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(names[1], GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    glBindSampler(6, names[1]);
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

// A write through one name shows through the others, and a view outlives its original.
Frame textureViews() {
    texturedQuadProgram();
    const auto array = [](int seed) {
        const GLuint name = newTexture(GL_TEXTURE_2D_ARRAY);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 8, 8, 3);
        for (int level = 0; level < 2; ++level)
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, 8 >> level, 8 >> level, 3, GL_RGBA,
                            GL_UNSIGNED_BYTE, noise(768, seed + level).data());
        return name;
    };
    std::vector<GLuint> views(4);
    glGenTextures(4, views.data()); // so a view has a lower name than its original
    const GLuint original = array(1);
    const GLuint deleted = array(3);
    glTextureView(views[0], GL_TEXTURE_2D, original, GL_RGBA8, 0, 2, 1, 1);
    glTextureView(views[1], GL_TEXTURE_2D, original, GL_SRGB8_ALPHA8, 0, 1, 1, 1);
    glTextureView(views[2], GL_TEXTURE_2D, views[0], GL_RG16, 1, 1, 0, 1);
    glTextureView(views[3], GL_TEXTURE_2D, deleted, GL_RGB10_A2, 1, 1, 2, 1);
    glDeleteTextures(1, &deleted);
    return [=](int frame) {
        clearBackground(frame);
        glTextureSubImage3D(original, 0, frame % 6, 2, 1, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            noise(16, frame).data());
        for (int i = 0; i < 4; ++i) {
            cell(i, 2);
            glBindTextureUnit(0, views[i]);
            drawQuad();
        }
    };
}

// A framebuffer holds a view of one level, which is then shown.
Frame drawnView() {
    const GLuint whole = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 64, 64);
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, whole, GL_RGBA8, 1, 1, 0, 1);
    const GLuint framebuffer = newFramebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view, 0);
    glBindTexture(GL_TEXTURE_2D, view);
    texturedQuadProgram();
    cell(0, 1);
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        clearBackground(frame + 7);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        drawQuad();
    };
}

// Each texture is shown before it is changed, so a replay must start from the old contents.
Frame textureUpdates() {
    texturedQuadProgram();
    const std::vector<GLuint> textures = {noiseTexture(1), noiseTexture(2), noiseTexture(3),
                                          noiseTexture(4)};
    return [textures](int frame) {
        clearBackground(frame);
        for (int i = 0; i < 4; ++i) {
            cell(i, 2);
            glBindTexture(GL_TEXTURE_2D, textures[i]);
            drawQuad();
        }
        const int size = 4 + frame % 5;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, size, size, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     noise(size * size * 4, frame).data());
        glCopyImageSubData(textures[0], GL_TEXTURE_2D, 0, 0, 0, 0, textures[1], GL_TEXTURE_2D, 0,
                           frame % 4, 1, 0, 4, 4, 1);
        glBindTexture(GL_TEXTURE_2D, textures[2]);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, frame % 4, 0, 60, 60, 4, 8);
        glBindTexture(GL_TEXTURE_2D, textures[0]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 6, 1, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(24, frame).data());
        if (currentApi() == Api::Core)
            glClearTexSubImage(textures[0], 0, 1, frame % 7, 0, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                               noise(4, frame).data());
    };
}

const Registration scenes{
    {"drawn_view", {Api::Core}, drawnView},
    {"texture_targets", {Api::Core}, textureTargets},
    {"es3_texture_targets", {Api::Es3}, textureTargets},
    {"incomplete_textures", {Api::Core}, incompleteTextures<false>},
    {"es3_incomplete_textures", {Api::Es3}, incompleteTextures<false>},
    {"stray_level", {Api::Core}, incompleteTextures<true>},
    {"samplers", {Api::Core}, samplers},
    {"es3_samplers", {Api::Es3}, samplers},
    {"texture_views", {Api::Core}, textureViews},
    {"texture_updates", {Api::Core}, textureUpdates},
    {"es3_texture_updates", {Api::Es3}, textureUpdates},
};

} // namespace
} // namespace stillframe::programs
