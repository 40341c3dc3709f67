// Scenes of shading before core GL: texture environments, pixel paths and the first shaders.
#include "tests/programs/harness/drawing.h"

#include <cstring>

namespace stillframe::programs {
namespace {

void texturedRectangle() {
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 4; ++i) {
        const int x = i % 2;
        const int y = i / 2;
        glTexCoord2i(x, y);
        glMultiTexCoord2i(GL_TEXTURE1, y, x);
        glVertex2i(x * 2 - 1, y * 2 - 1);
    }
    glEnd();
}

Frame textureEnvironment() {
    const GLfloat constant[] = {0.9F, 0.3F, 0.1F, 0.4F};
    // Texture 0 is a real object in a compatibility context.
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 256, 256, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                 noise(256 * 256 * 4, 1).data());
    glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, 1.5F);
    glEnable(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE1);
    noiseTexture(2);
    glEnable(GL_TEXTURE_2D);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_INTERPOLATE);
    glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_RGB, GL_ONE_MINUS_SRC_COLOR);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_REPLACE);
    glTexEnvf(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant);
    glAlphaFunc(GL_GREATER, 0.3F);
    glEnable(GL_ALPHA_TEST);
    return [](int frame) {
        clearBackground(frame);
        texturedRectangle();
    };
}

Frame legacyFormats() {
    std::vector<GLuint> textures;
    for (const GLint format :
         {1, 2, 3, 4, GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY, GL_ALPHA16,
          GL_LUMINANCE16, GL_LUMINANCE4_ALPHA4, GL_INTENSITY8, GL_R3_G3_B2, GL_SLUMINANCE8,
          GL_COMPRESSED_RGB, GL_COMPRESSED_RGBA}) {
        textures.push_back(newTexture(GL_TEXTURE_2D));
        glTexImage2D(GL_TEXTURE_2D, 0, format, 8, 8, 0, GL_RGBA, GL_UNSIGNED_SHORT,
                     noise(8 * 8 * 8, format).data());
    }
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    return [textures](int frame) {
        clearBackground(frame);
        int index = 0;
        for (const GLuint texture : textures) {
            cell(index++, 4);
            glBindTexture(GL_TEXTURE_2D, texture);
            texturedRectangle();
        }
    };
}

Frame pixelOperations() {
    const GLfloat inverse[] = {1, 0.6F, 0.3F, 0};
    for (const GLenum map : {GL_PIXEL_MAP_R_TO_R, GL_PIXEL_MAP_G_TO_G, GL_PIXEL_MAP_B_TO_B})
        glPixelMapfv(map, 4, inverse);
    noiseTexture(1); // reading it back under the transfer state below would change it
    glPixelTransferf(GL_RED_SCALE, 0.5F);
    glPixelTransferf(GL_GREEN_BIAS, 0.25F);
    glPixelZoom(2, 3);
    glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glLogicOp(GL_XOR);
    glColor3f(1, 1, 0);
    glRasterPos2f(-0.9F, -0.9F);
    return [](int frame) {
        clearBackground(frame);
        // The raster position and its colour come from the previous frame.
        glBitmap(21, 20, 0, 0, 30, 0, noise(3 * 20, 2).data());
        glDrawPixels(13, 11, GL_RGB, GL_UNSIGNED_BYTE, noise(13 * 11 * 3, frame).data());
        glWindowPos2i(4, 64);
        glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
        glCopyPixels(4, 4, 50, 20, GL_COLOR);
        glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
        cell(1, 2);
        glColor3f(1, 1, 1);
        glEnable(GL_TEXTURE_2D);
        glEnable(GL_COLOR_LOGIC_OP);
        texturedRectangle();
        glDisable(GL_COLOR_LOGIC_OP);
        glDisable(GL_TEXTURE_2D);
        glColor3f(1, phase(frame), 0);
        glWindowPos2i(4 + frame % 5, 6);
        glColor3f(0, 0, 1);
    };
}

void loadAssembly(GLenum target, const char* source) {
    GLuint name = 0;
    EXTENSION(glGenProgramsARB)(1, &name);
    EXTENSION(glBindProgramARB)(target, name);
    EXTENSION(glProgramStringARB)(target, GL_PROGRAM_FORMAT_ASCII_ARB, std::strlen(source), source);
    glEnable(target);
}

Frame arbPrograms() {
    noiseTexture(1);
    loadAssembly(GL_VERTEX_PROGRAM_ARB, R"(!!ARBvp1.0
        MUL result.position, vertex.position, program.env[2];
        DP4 result.texcoord[0].x, state.matrix.program[1].row[0], vertex.texcoord[0];
        DP4 result.texcoord[0].y, state.matrix.program[1].row[1], vertex.texcoord[0];
        MOV result.color, program.local[1];
        END)");
    loadAssembly(GL_FRAGMENT_PROGRAM_ARB, R"(!!ARBfp1.0
        TEMP texel;
        TEX texel, fragment.texcoord[0], texture[0], 2D;
        MAD texel, texel, fragment.color, program.local[3];
        ADD result.color, texel, program.env[0];
        END)");
    EXTENSION(glProgramEnvParameter4fARB)(GL_VERTEX_PROGRAM_ARB, 2, 0.8F, 0.6F, 1, 1);
    EXTENSION(glProgramLocalParameter4fARB)(GL_VERTEX_PROGRAM_ARB, 1, 1, 0.5F, 0.7F, 1);
    EXTENSION(glProgramLocalParameter4fARB)(GL_FRAGMENT_PROGRAM_ARB, 3, 0, 0.2F, 0, 0);
    glMatrixMode(GL_MATRIX1_ARB);
    glRotatef(30, 0, 0, 1);
    glMatrixMode(GL_MODELVIEW);
    return [](int frame) {
        clearBackground(frame);
        texturedRectangle();
        EXTENSION(glProgramEnvParameter4fARB)(GL_FRAGMENT_PROGRAM_ARB, 0, phase(frame), 0, 0, 0);
    };
}

// GLSL through the entries that take a GLhandleARB, with a fragment stage only.
Frame shaderObjects() {
    const char* source = R"(
        uniform vec3 tint;
        uniform float shift;
        void main() { gl_FragColor = vec4(gl_TexCoord[0].xy * tint.xy, shift, 1) + gl_Fog.color; })";
    const GLhandleARB shader = EXTENSION(glCreateShaderObjectARB)(GL_FRAGMENT_SHADER_ARB);
    const GLhandleARB object = EXTENSION(glCreateProgramObjectARB)();
    EXTENSION(glShaderSourceARB)(shader, 1, &source, nullptr);
    EXTENSION(glCompileShaderARB)(shader);
    EXTENSION(glAttachObjectARB)(object, shader);
    EXTENSION(glLinkProgramARB)(object);
    EXTENSION(glDeleteObjectARB)(shader);
    EXTENSION(glUseProgramObjectARB)(object);
    EXTENSION(glUniform3fARB)(EXTENSION(glGetUniformLocationARB)(object, "tint"), 0.7F, 0.9F, 0);
    const GLfloat red[] = {0.3F, 0, 0, 0};
    glFogfv(GL_FOG_COLOR, red);
    return [object](int frame) {
        clearBackground(frame);
        EXTENSION(glUseProgramObjectARB)(object);
        const GLint shift = EXTENSION(glGetUniformLocationARB)(object, "shift");
        EXTENSION(glUniform1fARB)(shift, phase(frame));
        texturedRectangle();
    };
}

// The EXT entries create an object from any name, without binding it.
Frame extDirectStateAccess() {
    EXTENSION(glTextureImage2DEXT)
    (7, GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(256, 1).data());
    EXTENSION(glTextureParameteriEXT)(7, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    EXTENSION(glBindMultiTextureEXT)(GL_TEXTURE1, GL_TEXTURE_2D, 7);
    EXTENSION(glEnableIndexedEXT)(GL_TEXTURE_2D, 1);
    EXTENSION(glMatrixScalefEXT)(GL_PROJECTION, 0.8F, 0.8F, 1);
    return [](int frame) {
        clearBackground(frame);
        texturedRectangle();
        EXTENSION(glTextureSubImage2DEXT)
        (7, GL_TEXTURE_2D, 0, frame % 6, 2, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE,
         noise(16, frame).data());
    };
}

Frame pointSprites() {
    const GLfloat attenuation[] = {0.5F, 0, 2};
    noiseTexture(1, 4);
    glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, attenuation);
    glPointParameterf(GL_POINT_SIZE_MAX, 30);
    glPointSize(28);
    glEnable(GL_POINT_SPRITE);
    glEnable(GL_TEXTURE_2D);
    return [](int frame) {
        clearBackground(frame);
        glBegin(GL_POINTS);
        for (const float x : {-0.7F, 0.0F, 0.6F})
            glVertex3f(x, x * phase(frame), x);
        glEnd();
    };
}

constexpr Config compatibility{Api::Compatibility};
const Registration scenes{
    {"texture_environment", compatibility, textureEnvironment},
    {"legacy_formats", compatibility, legacyFormats},
    {"pixel_operations", compatibility, pixelOperations},
    {"arb_programs", compatibility, arbPrograms},
    {"shader_objects", compatibility, shaderObjects},
    {"ext_direct_state_access", compatibility, extDirectStateAccess},
    {"point_sprites", compatibility, pointSprites},
};

} // namespace
} // namespace stillframe::programs
