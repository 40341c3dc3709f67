// The ways of getting an image's values from the driver.
#include "wrappers/gl/backend/inspect/image_reading.h"
#include "player/player_loop.h"
#include "wrappers/gl/state/pixel_store.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Image;
using protocol::PixelFormat;

// `values` are in the form of transferOf, with rows from the bottom.
Image pictureOf(Size size, Aspect aspect, PixelFormat format, Bytes values) {
    if (aspect == Aspect::Depth)
        return depthPicture(size, values);
    Image image{GLuint(size.width), GLuint(size.height), format};
    if (aspect == Aspect::Stencil) {
        std::vector<std::uint32_t> grey;
        for (const std::uint32_t value : values)
            grey.insert(grey.end(), {value, value, value, 1});
        image.format = PixelFormat::RgbaUint;
        values.assign(bytesOf(grey).begin(), bytesOf(grey).end());
    }
    image.pixels = std::move(values);
    flipRows(image);
    return image;
}

// glGetTexImage puts luminance in red alone, but a shader sees it in each channel.
void spreadGrey(Image& image, GLenum baseFormat) {
    const std::size_t size = bytesPerPixel(image.format) / 4;
    const std::size_t last = baseFormat == GL_RGBA ? 0 : baseFormat == GL_INTENSITY ? 3 : 2;
    for (std::size_t channel = 1; channel <= last; ++channel)
        for (std::size_t at = 0; at < image.pixels.size(); at += size * 4)
            std::memcpy(&image.pixels[at + channel * size], &image.pixels[at], size);
}

// Desktop GL only.
std::vector<Image> download(const Features& features, const ImageObject& object,
                            const MipLevel& level, GLint layer, Aspect aspect) {
    const PlainReading plain(features);
    const ScopedTexture bound(object.target, object.name);
    const Transfer as = transferOf(aspect, level.pixelFormat);
    const auto [width, height] = level.format.size;
    const std::size_t size = level.format.size.area() * as.pixelSize;
    const bool cube = object.target == GL_TEXTURE_CUBE_MAP;
    const bool rows = object.target == GL_TEXTURE_1D_ARRAY;
    Bytes values(size);
    clearErrors();
    if (cube || level.layers.size() == 1) {
        glGetTexImage(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : object.target, level.number,
                      as.format, as.type, values.data());
    } else if (features.since(45, never, "GL_ARB_get_texture_sub_image")) {
        glGetTextureSubImage(object.name, level.number, 0, rows ? layer : 0, rows ? 0 : layer,
                             width, height, 1, as.format, as.type, GLsizei(size), values.data());
    } else {
        Bytes all(size * level.layers.size());
        glGetTexImage(object.target, level.number, as.format, as.type, all.data());
        std::copy_n(&all[size * layer], size, values.begin());
    }
    if (raisedError())
        return {};
    Image image = pictureOf(level.format.size, aspect, level.pixelFormat, std::move(values));
    spreadGrey(image, level.baseFormat);
    return {std::move(image)};
}

// What a multisampled window's samples are copied into.
GLenum windowStorage(const SurfaceLayout& surface, Aspect aspect) {
    if (aspect == Aspect::Color)
        return surface.redBits == 5 ? GL_RGB565 : surface.alphaBits != 0 ? GL_RGBA8 : GL_RGB8;
    return surface.stencilBits != 0  ? GL_DEPTH24_STENCIL8
           : surface.depthBits == 16 ? GL_DEPTH_COMPONENT16
           : surface.depthBits == 24 ? GL_DEPTH_COMPONENT24
                                     : GL_DEPTH_COMPONENT32;
}

std::vector<Image> readAttached(Blitter& blitter, const ImageRef& image, const ImageFormat& format,
                                Aspect aspect, std::optional<PixelFormat> windowFormat) {
    // An attachment would keep a deleted image alive.
    const ScopeExit detach([&] { blitter.select({}, aspect); });
    if (!blitter.select(image, aspect))
        return {};
    const bool deep = windowFormat && format.samples == 0 && !blitter.features().es();
    const PixelFormat pixelFormat = deep ? *windowFormat : blitter.pixelFormat();
    std::vector<Image> samples;
    for (Bytes& values :
         deep ? std::vector<Bytes>{readAspect(blitter.features(), format.size, aspect, pixelFormat)}
              : blitter.read(format))
        if (!values.empty())
            samples.push_back(pictureOf(format.size, aspect, pixelFormat, std::move(values)));
    return samples;
}

// Makes one level of the bound texture complete and unswizzled for a while.
class PlainSampling {
public:
    PlainSampling(GLenum target, GLint level, Aspect aspect) : m_target(target) {
        for (const auto& [pname, value] :
             {std::pair<GLenum, GLint>{GL_TEXTURE_BASE_LEVEL, level},
              {GL_TEXTURE_MAX_LEVEL, level},
              {GL_TEXTURE_MIN_FILTER, GL_NEAREST},
              {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
              {GL_TEXTURE_COMPARE_MODE, GL_NONE},
              {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT},
              {GL_TEXTURE_SWIZZLE_R, GL_RED},
              {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
              {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
              {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
              {GL_DEPTH_STENCIL_TEXTURE_MODE,
               aspect == Aspect::Stencil ? GL_STENCIL_INDEX : GL_DEPTH_COMPONENT}}) {
            m_before.emplace_back(pname, query(glGetTexParameteriv, target, pname));
            glTexParameteri(target, pname, value);
        }
        clearErrors();
    }
    ~PlainSampling() {
        for (const auto& [pname, value] : m_before)
            glTexParameteri(m_target, pname, value);
        clearErrors();
    }
    PlainSampling(const PlainSampling&) = delete;
    PlainSampling& operator=(const PlainSampling&) = delete;

private:
    GLenum m_target;
    std::vector<std::pair<GLenum, GLint>> m_before;
};

GLuint samplingProgram(const Features& features, GLenum target, GLint layer, Size size,
                       Aspect aspect, PixelFormat format) {
    constexpr std::array directions{"1, -c.y, -c.x", "-1, -c.y, c.x", "c.x, 1, c.y",
                                    "c.x, -1, -c.y", "c.x, -c.y, 1",  "-c.x, -c.y, -1"};
    const char* direction = directions.at(layer % 6);
    const auto [shape, place] =
        target == GL_TEXTURE_3D ? std::pair{"3D", fmt::format("vec3(uv, {}.5 / float(textureSize("
                                                              "image, 0).z))",
                                                              layer)}
        : target == GL_TEXTURE_2D_ARRAY ? std::pair{"2DArray", fmt::format("vec3(uv, {})", layer)}
        : target == GL_TEXTURE_CUBE_MAP ? std::pair{"Cube", fmt::format("vec3({})", direction)}
        : target == GL_TEXTURE_CUBE_MAP_ARRAY
            ? std::pair{"CubeArray", fmt::format("vec4({}, {})", direction, layer / 6)}
            : std::pair{"2D", std::string("uv")};
    const std::string version =
        features.es()
            ? fmt::format("#version {}0 es\nprecision highp float;\nprecision highp int;\n",
                          features.version)
            : "#version 400\n";
    const char* prefix = format == PixelFormat::RgbaInt    ? "i"
                         : format == PixelFormat::RgbaUint ? "u"
                                                           : "";
    return buildProgram(
        {{GL_VERTEX_SHADER, version + "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, "
                                      "gl_VertexID == 2 ? 3 : -1, 0, 1); }"},
         {GL_FRAGMENT_SHADER,
          fmt::format("{0}uniform highp {1}sampler{2} image;\nout {1}vec4 result;\nvoid main() {{\n"
                      "vec2 uv = gl_FragCoord.xy / vec2({3}, {4}), c = uv * 2.0 - 1.0;\n"
                      "result = textureLod(image, {5}, 0.0);\n{6}}}",
                      version, prefix, shape, size.width, size.height, place,
                      aspect == Aspect::Color
                          ? ""
                          : fmt::format("result = {}vec4(result.rrr, 1);", prefix))}});
}

// ES has no glGetTexImage, and cannot attach every format, so a shader samples each texel.
std::vector<Image> sample(Blitter& blitter, const ImageObject& object, const MipLevel& level,
                          GLint layer, Aspect aspect) {
    const Size size = level.format.size;
    if (object.target == GL_TEXTURE_CUBE_MAP && level.layers.size() != 6)
        return {};
    const PixelFormat format = aspect == Aspect::Depth     ? PixelFormat::RgbaFloat
                               : aspect == Aspect::Stencil ? PixelFormat::RgbaUint
                                                           : level.pixelFormat;
    constexpr std::array storages{GL_RGBA8, GL_RGBA32F, GL_RGBA32I, GL_RGBA32UI};
    const GLuint program =
        samplingProgram(blitter.features(), object.target, layer, size, aspect, format);
    GLuint canvas = 0;
    glGenRenderbuffers(1, &canvas);
    const ScopeExit cleanUp([&] {
        blitter.select({}, Aspect::Color);
        glUseProgram(0);
        glDeleteProgram(program);
        glDeleteRenderbuffers(1, &canvas);
    });
    glBindRenderbuffer(GL_RENDERBUFFER, canvas);
    glRenderbufferStorage(GL_RENDERBUFFER, storages.at(std::size_t(format)), size.width,
                          size.height);
    if (!blitter.select({GL_RENDERBUFFER, canvas}, Aspect::Color))
        return {};
    const ScopedTexture bound(object.target, object.name);
    const PlainSampling plain(object.target, level.number, aspect);
    glUseProgram(program);
    glViewport(0, 0, size.width, size.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (raisedError())
        return {};
    Bytes values = readAspect(blitter.features(), size, Aspect::Color, format);
    if (values.empty())
        return {};
    return {pictureOf(size, Aspect::Color, format, std::move(values))};
}

} // namespace

std::vector<Image> readSamples(Replayer& replayer, const ImageObject& object, const MipLevel& level,
                               GLint layer, Aspect aspect, bool resolved) {
    player::reportActivity("reading an image");
    Device& device = replayer.device();
    const bool window = object.surface != 0;
    const bool plainTexture =
        !window && object.target != GL_RENDERBUFFER && level.format.samples == 0;
    if (plainTexture && !device.features().es())
        return download(device.features(), object, level, layer, aspect);
    if (!window && object.name == 0)
        return {}; // no other context can reach it
    ImageFormat format = level.format;
    if (window) {
        format.internalFormat = windowStorage(device.surface(object.surface), aspect);
        // glReadPixels may give one sample for a resolved colour, so those are read apart.
        const bool plainColor = aspect == Aspect::Color &&
                                !device.surface(object.surface).floating &&
                                device.surface(object.surface).redBits <= 8;
        format.samples = resolved && !plainColor ? 0 : format.samples;
    }
    std::vector<Image> samples;
    device.withHelper(object.surface, [&](Blitter& blitter) {
        if (plainTexture && !blitter.features().es())
            samples = download(blitter.features(), object, level, layer, aspect);
        if (plainTexture && samples.empty())
            samples = sample(blitter, object, level, layer, aspect);
        if (samples.empty())
            samples =
                readAttached(blitter, {object.target, object.name, level.number, layer}, format,
                             aspect, window ? std::optional(level.pixelFormat) : std::nullopt);
    });
    return samples;
}

} // namespace stillframe::gl
