#include "wrappers/gl/backend/debug/draw_target.h"

#include "player/debug/questions.h"
#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"

namespace stillframe::gl {
namespace {

using protocol::PixelFormat;

// A driver chooses the bits of an unsized format, and may choose others for a copy.
GLenum sizedDepthFormat(GLint depthBits, GLint stencilBits, bool floating) {
    if (depthBits == 0)
        return stencilBits != 0 ? GL_STENCIL_INDEX8 : 0;
    if (floating)
        return stencilBits != 0 ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    if (stencilBits != 0)
        return GL_DEPTH24_STENCIL8;
    if (depthBits <= 16)
        return GL_DEPTH_COMPONENT16;
    return depthBits == 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32;
}

Subresource imageOf(Replayer& replayer, const Attachment& attached) {
    // Some drivers name a face for a cube map array too; its layer is the whole answer.
    const bool face = attached.face != 0 && attached.layer == 0;
    const NameClass nameClass =
        attached.objectType == GL_TEXTURE ? NameClass::Texture : NameClass::Renderbuffer;
    return {idOf(keyOfOurs(replayer, nameClass, attached.name)), attached.level,
            face ? GLint(attached.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : attached.layer};
}

GLint layersOf(Replayer& replayer, const Attachment& attached) {
    if (!attached.layered)
        return 0;
    const ImageObject object =
        describeImageObject(replayer, keyOf(imageOf(replayer, attached).resource), attached.name);
    const MipLevel* level = object.find(attached.level);
    return level == nullptr ? 0 : GLint(level->layers.size());
}

Attachment depthOrStencil(const Features& features) {
    const Attachment depth = readAttachment(features, GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT);
    return depth.name != 0 ? depth
                           : readAttachment(features, GL_DRAW_FRAMEBUFFER, GL_STENCIL_ATTACHMENT);
}

} // namespace

GLenum DrawTarget::outputFormat() const {
    if (pixelFormat == PixelFormat::RgbaInt)
        return GL_RGBA32I;
    return pixelFormat == PixelFormat::RgbaUint ? GL_RGBA32UI : GL_RGBA32F;
}

player::Target DrawTarget::plain() const {
    return {output,      image,  {size.width, size.height}, {depthSize.width, depthSize.height},
            samples > 0, layers, buffer != GL_NONE,         depthBits,
            stencilBits};
}

player::Attachments attachmentsOf(Replayer& replayer, GLuint framebuffer) {
    const Features& features = replayer.device().features();
    player::Attachments all;
    if (framebuffer == 0) {
        if (const std::uint32_t surface = replayer.device().place().drawSurface)
            all.colors.push_back({0, {idOf(keyOfWindow(surface))}});
        return all;
    }
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
    for (GLuint output = 0, count = getInteger(GL_MAX_DRAW_BUFFERS); output < count; ++output)
        if (const GLenum point = getInteger(GL_DRAW_BUFFER0 + output); point != GL_NONE)
            if (const Attachment attached = readAttachment(features, GL_DRAW_FRAMEBUFFER, point);
                attached.name != 0)
                all.colors.push_back({output, imageOf(replayer, attached), attached.layered});
    if (const Attachment attached = depthOrStencil(features); attached.name != 0)
        all.depth = {0, imageOf(replayer, attached), attached.layered};
    return all;
}

DrawTarget describeWindow(const SurfaceLayout& surface) {
    return {0,
            0,
            GL_BACK,
            {idOf(keyOfWindow(surface.id))},
            {GLsizei(surface.width), GLsizei(surface.height)},
            GLint(surface.samples),
            GL_RGBA8,
            PixelFormat::Rgba8,
            sizedDepthFormat(GLint(surface.depthBits), GLint(surface.stencilBits), false),
            GLint(surface.depthBits),
            GLint(surface.stencilBits)};
}

DrawTarget describeTarget(Replayer& replayer, GLuint framebuffer, GLuint output) {
    const auto images = imagesOf(attachmentsOf(replayer, framebuffer));
    const auto found = std::ranges::find(images, output, &player::Attachment::output);
    if (found == images.end())
        return {};
    if (framebuffer == 0)
        return describeWindow(replayer.device().surface(replayer.device().place().drawSurface));
    const Features& features = replayer.device().features();
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, framebuffer);
    DrawTarget target{framebuffer, output, GLenum(getInteger(GL_DRAW_BUFFER0 + output)),
                      found->image};
    target.size = target.depthSize = describeImage(depthOrStencil(features)).first;
    const Attachment color = target.buffer == GL_NONE
                                 ? Attachment()
                                 : readAttachment(features, GL_DRAW_FRAMEBUFFER, target.buffer);
    if (color.name != 0) {
        std::tie(target.size, target.colorFormat) = describeImage(color);
        target.pixelFormat = pixelFormatOf(features, target.buffer);
    } else {
        target.buffer = GL_NONE;
    }
    const auto bits = [](GLenum point, GLenum pname) {
        return query(glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, point, pname);
    };
    target.layers = layersOf(replayer, color.name != 0 ? color : depthOrStencil(features));
    target.samples = getInteger(GL_SAMPLES);
    target.depthBits = bits(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    target.stencilBits = bits(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    target.depthFormat = sizedDepthFormat(
        target.depthBits, target.stencilBits,
        bits(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT);
    clearErrors();
    return target;
}

DrawTarget targetOf(Replayer& replayer, std::uint32_t draw, const player::TargetChoice& choice) {
    const GLuint framebuffer = framebufferOf(replayer, draw);
    const auto images = imagesOf(attachmentsOf(replayer, framebuffer));
    if (images.empty() && framebuffer != 0 && replayer.device().features().since(43, 31)) {
        // Its shader works by stores alone.
        const auto get = [](GLenum pname) {
            return query(glGetFramebufferParameteriv, GL_DRAW_FRAMEBUFFER, pname);
        };
        return {.framebuffer = framebuffer,
                .size = {get(GL_FRAMEBUFFER_DEFAULT_WIDTH), get(GL_FRAMEBUFFER_DEFAULT_HEIGHT)}};
    }
    DrawTarget target =
        describeTarget(replayer, framebuffer,
                       choice.depthOnly && !images.empty() ? images[0].output : choice.output);
    target.layer = choice.layer;
    if (choice.depthOnly) {
        target.buffer = GL_NONE;
        target.colorFormat = 0;
    }
    return target;
}

Box boxOf(GLint x, GLint y, GLint width, GLint height) {
    const auto end = [](GLint64 start, GLint size) {
        return GLint(std::min<GLint64>(start + size, INT_MAX));
    };
    return {{x, y}, {end(x, width), end(y, height)}};
}

Box scissorBox() {
    std::array<GLint, 4> box{};
    glGetIntegerv(GL_SCISSOR_BOX, box.data());
    return glIsEnabled(GL_SCISSOR_TEST) ? std::apply(boxOf, box) : Box();
}

std::vector<Box> scissorBoxes(const Features& features) {
    std::vector<Box> all{scissorBox()};
    const GLint count =
        features.since(41, never, "GL_ARB_viewport_array") ? getInteger(GL_MAX_VIEWPORTS) : 0;
    for (GLint index = 1; index < count; ++index) {
        std::array<GLint, 4> box{};
        glGetIntegeri_v(GL_SCISSOR_BOX, index, box.data());
        all.push_back(glIsEnabledi(GL_SCISSOR_TEST, index) ? std::apply(boxOf, box) : Box());
    }
    return all;
}

Box reachOf(Replayer& replayer, std::uint32_t draw) {
    const Call call = replayer.file().callOf(draw);
    const Features& features = replayer.device().features();
    // A shader may choose another viewport, with a scissor of its own.
    if (features.es() || replayer.inList() || !call.command().has(Trait::Arrays) ||
        mayUse(replayer, "gl_Viewport"))
        return {};
    // Wide points and lines stick out of the viewport.
    const GLenum mode = call.arguments().get("mode", GLenum{GL_POINTS});
    std::array<GLint, 2> filling{GL_FILL, GL_FILL};
    glGetIntegerv(GL_POLYGON_MODE, filling.data());
    if (mode < GL_TRIANGLES || mode > GL_POLYGON || filling[0] != GL_FILL ||
        filling[1] != GL_FILL || mayUse(replayer, "EmitVertex") ||
        mayUse(replayer, "EmitStreamVertex"))
        return scissorBox();
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    const auto [x, y, width, height] = viewport;
    constexpr GLint margin = 2; // for fractions, and smooth edges
    return boxOf(x - margin, y - margin, width + 2 * margin, height + 2 * margin)
        .within(scissorBox());
}

player::Fill fillOf(Replayer& replayer, std::uint32_t draw, const player::TargetChoice& choice) {
    const DrawKind kind = replayer.file().draw(draw).kind;
    const Arguments call = replayer.file().callOf(draw).arguments();
    player::Fill fill{.scissor = scissorBox()};
    fill.discarded = kind == DrawKind::Clear && replayer.device().features().since(30, 30) &&
                     glIsEnabled(GL_RASTERIZER_DISCARD);
    // Only a clear reaches past the first layer.
    if ((call.get("buffer") == GL_COLOR && call.get("drawbuffer") != choice.output) ||
        (kind != DrawKind::Clear && choice.layer.value_or(0) != 0))
        return fill;
    if (kind == DrawKind::Blit) {
        const auto [left, right] =
            std::minmax({call.get<GLint>("dstX0"), call.get<GLint>("dstX1")});
        const auto [bottom, top] =
            std::minmax({call.get<GLint>("dstY0"), call.get<GLint>("dstY1")});
        fill.areas.push_back({{left, bottom}, {right, top}});
    } else if (kind == DrawKind::Clear || kind == DrawKind::Accumulate) {
        fill.areas.emplace_back();
    }
    return fill;
}

} // namespace stillframe::gl
