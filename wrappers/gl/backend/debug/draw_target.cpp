#include "wrappers/gl/backend/debug/draw_target.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/draw_kind.h"
#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/pixel_store.h"

#include <climits>
#include <fmt/ranges.h>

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

GLint layersOf(Replayer& replayer, const Attachment& attached) {
    if (!attached.layered)
        return 0;
    const ImageObject object =
        describeImageObject(replayer, imageOf(replayer, attached).key, attached.name);
    const auto level = std::ranges::find(object.levels, attached.level, &MipLevel::number);
    return level == object.levels.end() ? 0 : GLint(level->layers.size());
}

// Bound while it lives.
class OwnFramebuffer {
public:
    explicit OwnFramebuffer(const Features& features)
        : m_name(generate()), m_drawing(features, GL_DRAW_FRAMEBUFFER, m_name),
          m_reading(features, GL_READ_FRAMEBUFFER, m_name) {}
    ~OwnFramebuffer() { glDeleteFramebuffers(1, &m_name); }
    OwnFramebuffer(const OwnFramebuffer&) = delete;
    OwnFramebuffer& operator=(const OwnFramebuffer&) = delete;

    GLuint name() const { return m_name; }

private:
    static GLuint generate() {
        GLuint name = 0;
        glGenFramebuffers(1, &name);
        return name;
    }

    GLuint m_name;
    ScopedFramebuffer m_drawing;
    ScopedFramebuffer m_reading;
};

// Of the read framebuffer as it is. Needs a PlainReading.
protocol::PixelValue readBoundPixel(const Features& features, Point at,
                                    std::optional<PixelFormat> color, bool depth, bool stencil) {
    std::array<std::uint32_t, 4> raw{};
    const auto read = [&](GLenum format, GLenum type) {
        clearErrors();
        glReadPixels(at.x, at.y, 1, 1, format, type, raw.data());
        return !raisedError();
    };
    const auto number = [&](Scalar scalar, std::size_t index) {
        return wordToNumber(scalar, loadWord(scalar, raw.data(), index));
    };
    protocol::PixelValue value;
    if (const Transfer as = transferOf(Aspect::Color, color.value_or(PixelFormat::Rgba8));
        color && read(as.format, as.type)) {
        constexpr std::array scalars{Scalar::U8, Scalar::Float, Scalar::I32, Scalar::U32};
        for (std::size_t channel = 0; channel < 4; ++channel)
            value.color.push_back(number(scalars.at(std::size_t(*color)), channel) /
                                  (color == PixelFormat::Rgba8 ? 255 : 1));
    }
    if (depth && read(GL_DEPTH_COMPONENT, GL_FLOAT))
        value.depth = number(Scalar::Float, 0);
    else if (depth && features.es() && read(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT))
        value.depth = float(number(Scalar::U32, 0) / 4294967295.0);
    if (stencil && read(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE))
        value.stencil = std::uint32_t(number(Scalar::U8, 0));
    return value;
}

// glReadPixels sees only the first layer.
protocol::PixelValue readLayer(Replayer& replayer, DrawTarget target, Point at) {
    const Features& features = replayer.device().features();
    std::vector<Attachment> images;
    {
        const ScopedFramebuffer bound(features, GL_DRAW_FRAMEBUFFER, target.framebuffer);
        for (const GLenum point :
             std::array<GLenum, 3>{target.buffer, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT})
            if (point != GL_NONE)
                images.push_back(readAttachment(features, GL_DRAW_FRAMEBUFFER, point));
    }
    const OwnFramebuffer one(features);
    for (const Attachment& image : images)
        if (image.name != 0)
            attach(
                {findTextureTarget(image.name), image.name, image.level, target.layer.value_or(0)},
                image.point);
    target.framebuffer = one.name();
    target.layer.reset();
    return readPixel(replayer, target, at);
}

DrawTarget describeWindow(const SurfaceLayout& surface) {
    return {0,
            0,
            GL_BACK,
            {keyOfWindow(surface.id)},
            {GLsizei(surface.width), GLsizei(surface.height)},
            GLint(surface.samples),
            GL_RGBA8,
            PixelFormat::Rgba8,
            sizedDepthFormat(GLint(surface.depthBits), GLint(surface.stencilBits), false),
            GLint(surface.depthBits),
            GLint(surface.stencilBits)};
}

} // namespace

TargetImage imageOf(Replayer& replayer, const Attachment& attached) {
    // Some drivers name a face for a cube map array too; its layer is the whole answer.
    const bool face = attached.face != 0 && attached.layer == 0;
    return {
        keyOfOurs(replayer,
                  attached.objectType == GL_TEXTURE ? NameClass::Texture : NameClass::Renderbuffer,
                  attached.name),
        attached.level,
        face ? GLint(attached.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : attached.layer};
}

Attachment depthOrStencil(const Features& features) {
    const Attachment depth = readAttachment(features, GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT);
    return depth.name != 0 ? depth
                           : readAttachment(features, GL_DRAW_FRAMEBUFFER, GL_STENCIL_ATTACHMENT);
}

GLenum DrawTarget::outputFormat() const {
    return pixelFormat == PixelFormat::RgbaInt    ? GL_RGBA32I
           : pixelFormat == PixelFormat::RgbaUint ? GL_RGBA32UI
                                                  : GL_RGBA32F;
}

Box scissorBox() {
    std::array<GLint, 4> box{};
    glGetIntegerv(GL_SCISSOR_BOX, box.data());
    const auto end = [](GLint64 start, GLint size) {
        return GLint(std::min<GLint64>(start + size, INT_MAX));
    };
    return glIsEnabled(GL_SCISSOR_TEST)
               ? Box{box[0], box[1], end(box[0], box[2]), end(box[1], box[3])}
               : Box{0, 0, INT_MAX, INT_MAX};
}

Box filledBox(const CaptureFile& file, std::uint32_t draw) {
    const Call call = callOf(file, draw);
    const auto span = [&](const char* first, const char* second) {
        return std::minmax(
            {call.arguments().get<GLint>(first), call.arguments().get<GLint>(second)});
    };
    if (kindOf(call) == DrawKind::Blit) {
        const auto [left, right] = span("dstX0", "dstX1");
        const auto [bottom, top] = span("dstY0", "dstY1");
        return {left, bottom, right, top};
    }
    return kindOf(call) == DrawKind::Clear || kindOf(call) == DrawKind::Accumulate
               ? Box{0, 0, INT_MAX, INT_MAX}
               : Box();
}

std::vector<std::pair<GLuint, TargetImage>> imagesOf(Replayer& replayer, GLuint framebuffer) {
    const Features& features = replayer.device().features();
    std::vector<std::pair<GLuint, TargetImage>> images;
    if (framebuffer == 0) {
        if (const std::uint32_t surface = replayer.device().place().drawSurface)
            images.emplace_back(0, TargetImage{keyOfWindow(surface)});
        return images;
    }
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
    for (GLint output = 0, count = getInteger(GL_MAX_DRAW_BUFFERS); output < count; ++output)
        if (const GLenum point = getInteger(GL_DRAW_BUFFER0 + output); point != GL_NONE)
            if (const Attachment attached = readAttachment(features, GL_DRAW_FRAMEBUFFER, point);
                attached.name != 0)
                images.emplace_back(output, imageOf(replayer, attached));
    if (const Attachment attached = depthOrStencil(features); images.empty() && attached.name != 0)
        images.emplace_back(0, imageOf(replayer, attached));
    return images;
}

std::optional<DrawTarget> describeTarget(Replayer& replayer, GLuint framebuffer, GLuint output) {
    const auto images = imagesOf(replayer, framebuffer);
    const auto found = std::ranges::find(images, output, &std::pair<GLuint, TargetImage>::first);
    if (found == images.end())
        return std::nullopt;
    if (framebuffer == 0)
        return describeWindow(replayer.device().surface(replayer.device().place().drawSurface));
    const Features& features = replayer.device().features();
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, framebuffer);
    DrawTarget target{framebuffer, output, GLenum(getInteger(GL_DRAW_BUFFER0 + output)),
                      found->second};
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

DrawTarget requireTarget(Replayer& replayer, std::uint32_t draw, GLuint output) {
    const GLuint framebuffer = framebufferOf(replayer, draw);
    const auto images = imagesOf(replayer, framebuffer);
    if (const auto target = describeTarget(
            replayer, framebuffer, output == 0 && !images.empty() ? images[0].first : output))
        return *target;
    std::vector<GLuint> outputs;
    outputs.reserve(images.size());
    for (const auto& [one, image] : images)
        outputs.push_back(one);
    throw player::BadRequest(outputs.empty()
                                 ? fmt::format("draw {} has no target. Choose another draw.", draw)
                                 : fmt::format("draw {} has no output {}. Give one of: {}.", draw,
                                               output, fmt::join(outputs, ", ")));
}

protocol::PixelValue readPixel(Replayer& replayer, const DrawTarget& target, Point at) {
    if (target.layer.value_or(0) != 0)
        return readLayer(replayer, target, at);
    const Features& features = replayer.device().features();
    Device& device = replayer.device();
    const Place place = device.place();
    device.use({place.context, place.drawSurface, place.drawSurface});
    const ScopeExit goBack([&] { device.use(place); });
    const PlainReading plain(features);
    std::optional<ScopedSwitch> stored;
    if (features.since(30, never))
        stored.emplace(GL_FRAMEBUFFER_SRGB, false);
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, target.framebuffer);
    const GLint readBuffer = getInteger(GL_READ_BUFFER);
    glReadBuffer(target.buffer);
    const ScopeExit reselect([&] { glReadBuffer(readBuffer); });
    const auto color = target.buffer == GL_NONE ? std::nullopt : std::optional(target.pixelFormat);
    if (target.framebuffer == 0 || target.samples == 0)
        return readBoundPixel(features, at, color, target.depthBits != 0, target.stencilBits != 0);

    const GLint drawing = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    const bool passes = replayer.executor().conditionPasses();
    const Scratch resolved({at.x + 1, at.y + 1}, target.colorFormat, 0, target.depthFormat);
    const ScopeExit rebind([&] {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawing);
        replayer.executor().setCondition(passes);
    });
    const ScopedSwitch scissor(GL_SCISSOR_TEST, false);
    replayer.executor().setCondition(true);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
    glBlitFramebuffer(at.x, at.y, at.x + 1, at.y + 1, at.x, at.y, at.x + 1, at.y + 1,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                      GL_NEAREST);
    resolved.bind();
    return readBoundPixel(features, at, color, target.depthBits != 0, target.stencilBits != 0);
}

protocol::PixelValue readPixel(Replayer& replayer, const TargetImage& image, Point at) {
    Device& device = replayer.device();
    leaveList(replayer);
    if (image.key.nameClass == NameClass::Surface) {
        const Place place = device.place();
        if (place.context == 0)
            return {};
        device.use({place.context, image.key.name, image.key.name});
        const ScopeExit goBack([&] { device.use(place); });
        return readPixel(replayer, describeWindow(device.surface(image.key.name)), at);
    }
    const ScopedOwner owner(replayer, image.key);
    if (owner.name() == 0)
        return {};
    const ImageObject object = describeImageObject(replayer, image.key, owner.name());
    const auto level = std::ranges::find(object.levels, image.level, &MipLevel::number);
    if (level == object.levels.end() || at.x >= level->format.size.width ||
        at.y >= level->format.size.height)
        return {};
    const OwnFramebuffer one(device.features());
    constexpr std::array points{GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    for (const Aspect aspect : level->aspects)
        attach({object.target, object.name, image.level, image.layer},
               points.at(std::size_t(aspect)));
    const auto target = describeTarget(replayer, one.name(), 0);
    return target ? readPixel(replayer, *target, at) : protocol::PixelValue();
}

} // namespace stillframe::gl
