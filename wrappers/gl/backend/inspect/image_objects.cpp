#include "wrappers/gl/backend/inspect/image_objects.h"

#include "wrappers/gl/state/texture_levels.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::PixelFormat;

constexpr std::pair<GLenum, const char*> kinds[] = {
    {GL_TEXTURE_1D, "Texture1D"},
    {GL_TEXTURE_1D_ARRAY, "Texture1DArray"},
    {GL_TEXTURE_2D, "Texture2D"},
    {GL_TEXTURE_2D_ARRAY, "Texture2DArray"},
    {GL_TEXTURE_2D_MULTISAMPLE, "Texture2DMS"},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "Texture2DMSArray"},
    {GL_TEXTURE_3D, "Texture3D"},
    {GL_TEXTURE_CUBE_MAP, "TextureCube"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, "TextureCubeArray"},
    {GL_TEXTURE_RECTANGLE, "TextureRectangle"},
    {GL_TEXTURE_BUFFER, "TextureBuffer"},
};

std::string formatName(GLenum internalFormat) {
    // The oldest programs give only the number of channels.
    constexpr GLenum byCount[] = {GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    return enumName(internalFormat - 1 < 4 ? byCount[internalFormat - 1] : internalFormat);
}

std::vector<Aspect> aspectsOf(bool color, bool depth, bool stencil) {
    std::vector<Aspect> aspects;
    for (const auto& [has, aspect] :
         {std::pair{color, Aspect::Color}, {depth, Aspect::Depth}, {stencil, Aspect::Stencil}})
        if (has)
            aspects.push_back(aspect);
    return aspects;
}

std::uint64_t byteSize(const ImageFormat& format, GLint bits) {
    return format.size.area() * std::max(format.samples, 1) * ((bits + 7) / 8);
}

PixelFormat pixelFormatOf(const TextureLevel& image, auto get) {
    const GLenum kind = std::max({get(GL_TEXTURE_RED_TYPE), get(GL_TEXTURE_ALPHA_TYPE),
                                  get(GL_TEXTURE_LUMINANCE_TYPE), get(GL_TEXTURE_INTENSITY_TYPE)});
    if (kind == GL_INT)
        return PixelFormat::RgbaInt;
    if (kind == GL_UNSIGNED_INT)
        return PixelFormat::RgbaUint;
    const GLint bits = std::max(get(GL_TEXTURE_RED_SIZE), get(GL_TEXTURE_ALPHA_SIZE));
    const bool bytes = image.transfer.type == GL_UNSIGNED_BYTE && (bits == 8 || bits == 0);
    return bytes && image.compressedSize == 0 ? PixelFormat::Rgba8 : PixelFormat::RgbaFloat;
}

void addTextureImage(ImageObject& object, const TextureLevel& image) {
    const auto get = [&](GLenum pname) {
        return query(glGetTexLevelParameteriv, image.target, image.level, pname);
    };
    const GLenum format = image.transfer.format;
    const bool rows = object.target == GL_TEXTURE_1D_ARRAY;
    const ImageFormat shape{
        {image.width, rows ? 1 : image.height}, image.internalFormat, image.samples};
    if (object.levels.empty() || object.levels.back().number != image.level) {
        const bool depth = format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL;
        const bool stencil = format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL;
        const bool grey = format == GL_LUMINANCE || format == GL_LUMINANCE_ALPHA;
        object.levels.push_back({image.level,
                                 shape,
                                 formatName(image.internalFormat),
                                 {},
                                 aspectsOf(!depth && !stencil, depth, stencil),
                                 pixelFormatOf(image, get),
                                 get(GL_TEXTURE_INTENSITY_SIZE) != 0 ? GL_INTENSITY
                                 : grey                              ? format
                                                                     : GL_RGBA});
    }
    MipLevel& level = object.levels.back();
    level.bytes += image.byteSize() * std::max(image.samples, 1);
    if (object.target != GL_TEXTURE_CUBE_MAP)
        for (GLint layer = 0; layer < (rows ? image.height : image.depth); ++layer)
            level.layers.push_back(layer);
    // A face of another size than the first leaves the cube incomplete, and is left out.
    else if (shape.size == level.format.size)
        level.layers.push_back(GLint(image.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X));
}

ImageObject describeTexture(const Features& features, GLuint name, bool unnamed) {
    ImageObject object{"Texture", unnamed ? GL_TEXTURE_2D : findTextureTarget(name), name};
    for (const auto& [target, kind] : kinds)
        if (target == object.target)
            object.kind = kind;
    if (object.target == 0 || object.target == GL_TEXTURE_BUFFER)
        return object;
    const ScopedTexture bound(object.target, name);
    for (const TextureLevel& image : readTextureLevels(object.target, features.es()))
        addTextureImage(object, image);
    return object;
}

ImageObject describeRenderbuffer(GLuint name) {
    ImageObject object{"Renderbuffer", GL_RENDERBUFFER, name};
    const GLint before = getInteger(GL_RENDERBUFFER_BINDING);
    const ScopeExit rebind([&] { glBindRenderbuffer(GL_RENDERBUFFER, before); });
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    const auto get = [](GLenum pname) {
        return query(glGetRenderbufferParameteriv, GL_RENDERBUFFER, pname);
    };
    const ImageFormat format{{get(GL_RENDERBUFFER_WIDTH), get(GL_RENDERBUFFER_HEIGHT)},
                             GLenum(get(GL_RENDERBUFFER_INTERNAL_FORMAT)),
                             get(GL_RENDERBUFFER_SAMPLES)};
    const GLint color = get(GL_RENDERBUFFER_RED_SIZE) + get(GL_RENDERBUFFER_GREEN_SIZE) +
                        get(GL_RENDERBUFFER_BLUE_SIZE) + get(GL_RENDERBUFFER_ALPHA_SIZE);
    const GLint depth = get(GL_RENDERBUFFER_DEPTH_SIZE);
    const GLint stencil = get(GL_RENDERBUFFER_STENCIL_SIZE);
    if (format.size.area() != 0)
        object.levels.push_back(
            {.format = format,
             .formatName = formatName(format.internalFormat),
             .layers = {0},
             .aspects = aspectsOf(depth + stencil == 0, depth != 0, stencil != 0),
             .bytes = byteSize(format, color + depth + stencil)});
    return object;
}

ImageObject describeWindow(const SurfaceLayout& surface) {
    const ImageFormat format{
        {GLsizei(surface.width), GLsizei(surface.height)}, 0, GLint(surface.samples)};
    std::string name =
        fmt::format("R{}G{}B{}", surface.redBits, surface.greenBits, surface.blueBits);
    if (surface.alphaBits != 0)
        name += fmt::format("A{}", surface.alphaBits);
    if (surface.depthBits != 0)
        name += fmt::format(" D{}", surface.depthBits);
    if (surface.stencilBits != 0)
        name += fmt::format(" S{}", surface.stencilBits);
    const GLint bits = surface.redBits + surface.greenBits + surface.blueBits + surface.alphaBits +
                       surface.depthBits + surface.stencilBits;
    return {"Window",
            0,
            0,
            surface.id,
            {{0,
              format,
              name,
              {0},
              aspectsOf(true, surface.depthBits != 0, surface.stencilBits != 0),
              surface.redBits == 8 ? PixelFormat::Rgba8 : PixelFormat::RgbaFloat,
              GL_RGBA,
              byteSize(format, bits)}}};
}

} // namespace

ImageObject describeImageObject(Replayer& replayer, const ObjectKey& key, GLuint ours) {
    const ScopeExit finally(clearErrors);
    if (key.nameClass == NameClass::Surface)
        return describeWindow(replayer.device().surface(key.name));
    if (key.nameClass == NameClass::Renderbuffer)
        return describeRenderbuffer(ours);
    if (const GLuint plain = replayer.executor().imageOfExternal(key);
        plain != 0 && findTextureTarget(ours) == GL_TEXTURE_EXTERNAL_OES) {
        ImageObject object = describeTexture(replayer.device().features(), plain, false);
        object.kind = "TextureExternal";
        return object;
    }
    return describeTexture(replayer.device().features(), ours, key.name == 0);
}

} // namespace stillframe::gl
