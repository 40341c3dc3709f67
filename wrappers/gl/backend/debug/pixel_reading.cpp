#include "wrappers/gl/backend/debug/pixel_reading.h"

#include "wrappers/gl/backend/inspect/image_objects.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/pixel_store.h"

namespace stillframe::gl {
namespace {

using protocol::PixelFormat;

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

} // namespace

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

protocol::PixelValue readPixel(Replayer& replayer, const Subresource& image, Point at) {
    Device& device = replayer.device();
    const ObjectKey key = keyOf(image.resource);
    if (key.nameClass == NameClass::Surface) {
        const Place place = device.place();
        if (place.context == 0)
            return {};
        device.use({place.context, key.name, key.name});
        const ScopeExit goBack([&] { device.use(place); });
        return readPixel(replayer, describeWindow(device.surface(key.name)), at);
    }
    const ScopedOwner owner(replayer, key);
    if (owner.name() == 0)
        return {};
    const ImageObject object = describeImageObject(replayer, key, owner.name());
    const MipLevel* level = object.find(image.mip);
    if (level == nullptr || at.x >= level->format.size.width || at.y >= level->format.size.height)
        return {};
    const OwnFramebuffer one(device.features());
    constexpr std::array points{GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    for (const Aspect aspect : level->aspects)
        attach({object.target, object.name, image.mip, image.layer},
               points.at(std::size_t(aspect)));
    const DrawTarget target = describeTarget(replayer, one.name(), 0);
    return target.framebuffer != 0 ? readPixel(replayer, target, at) : protocol::PixelValue();
}

} // namespace stillframe::gl
