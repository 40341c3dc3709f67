// Textures of GL_TEXTURE_EXTERNAL_OES, which only a shader of ES can read. They are stored as the
// colours that it gets, whatever their own format.
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/state/state_table.h"

namespace stillframe::gl {
namespace {

constexpr const char* vertexShader = R"(#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

// No getter tells the size.
constexpr const char* fragmentShader = R"(#version 300 es
#extension GL_OES_EGL_image_external_essl3 : require
precision highp float;
precision highp int;
uniform highp samplerExternalOES image;
uniform vec2 knownSize;
out vec4 result;
void main() {
    ivec2 size = textureSize(image, 0);
    result = knownSize.x == 0.0 ? vec4(size & 255, size >> 8) / 255.0
                                : texture(image, gl_FragCoord.xy / knownSize);
})";

Bytes draw(Blitter& blitter, Size size) {
    const GLuint canvas = bindNewRenderbuffer(GL_RGBA8, size);
    const ScopeExit deleteCanvas([&] { glDeleteRenderbuffers(1, &canvas); });
    if (!blitter.select({GL_RENDERBUFFER, canvas}, Aspect::Color))
        return {};
    glViewport(0, 0, size.width, size.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return readAspect(blitter.features(), size, Aspect::Color, protocol::PixelFormat::Rgba8);
}

} // namespace

void writeExternalImage(Snapshot& out, Blitter& blitter, GLuint name, GLint knownHeight) {
    out.add(Id::glBindTexture, GL_TEXTURE_EXTERNAL_OES, name);
    if (!blitter.features().has("GL_OES_EGL_image_external_essl3"))
        return out.missing(NameClass::Texture, name,
                           "it is external, and this driver does not tell the size of those");
    const GLuint program =
        buildProgram({{GL_VERTEX_SHADER, vertexShader}, {GL_FRAGMENT_SHADER, fragmentShader}});
    glUseProgram(program);
    glDeleteProgram(program);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, name);
    Bytes digits = draw(blitter, {1, 1});
    digits.resize(4);
    const Size size{digits[0] + 256 * digits[2],
                    knownHeight != 0 ? knownHeight : digits[1] + 256 * digits[3]};
    glUniform2f(glGetUniformLocation(program, "knownSize"), GLfloat(size.width),
                GLfloat(size.height));
    if (const Bytes pixels = draw(blitter, size); !pixels.empty())
        out.add(Id::sfExternalImage, name, size.width, size.height, pixels.size(), pixels);
    else if (size.width != 0)
        out.missing(NameClass::Texture, name, "it is external, and could not be sampled");
}

void writeExternalTexture(Snapshot& out, Blitter& blitter, ShareGroup& group, GLuint name) {
    out.section(group.id, NameClass::Texture, name, SectionPart::Storage);
    writeExternalImage(out, blitter, name, group.externalHeights[name]);
    out.section(group.id, NameClass::Texture, name, SectionPart::Values);
    out.add(Id::glBindTexture, GL_TEXTURE_EXTERNAL_OES, name);
    writeObjectSettings(out, blitter.features(), textureTable(), GL_TEXTURE_EXTERNAL_OES);
    writeLabel(out, blitter.features(), GL_TEXTURE, name);
}

} // namespace stillframe::gl
