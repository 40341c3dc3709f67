#include "wrappers/gl/replay/accumulation.h"

#include "wrappers/gl/state/accumulation_values.h"

namespace stillframe::gl {
namespace {

constexpr GLfloat one = accumulationOne;

std::int16_t truncated(GLfloat value) {
    return static_cast<std::int16_t>(static_cast<std::int32_t>(value));
}

} // namespace

bool Accumulation::available() const {
    if (getInteger(GL_LIST_INDEX) == 0)
        return m_device.place().drawSurface != 0 && getInteger(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    m_warnings.ifPixelsDiffer.add("glAccum in a display list is not replayed.");
    return false;
}

void Accumulation::forEachChannel(const std::function<void(std::int16_t&, std::size_t)>& visit) {
    const Size size = m_device.surfaceSize(m_device.place().drawSurface);
    std::vector<std::int16_t>& buffer = m_buffers[m_device.place().drawSurface];
    buffer.resize(size.area() * 4);
    std::array<GLint, 4> box{0, 0, size.width, size.height};
    if (glIsEnabled(GL_SCISSOR_TEST))
        glGetIntegerv(GL_SCISSOR_BOX, box.data());
    const GLint64 right = std::min<GLint64>(GLint64{box[0]} + box[2], size.width);
    const GLint64 top = std::min<GLint64>(GLint64{box[1]} + box[3], size.height);
    for (GLint64 y = std::max(box[1], 0); y < top; ++y)
        for (GLint64 at = (y * size.width + std::max(box[0], 0)) * 4;
             at < (y * size.width + right) * 4; ++at)
            visit(buffer[at], at);
}

void Accumulation::load(ByteView values) {
    std::vector<std::int16_t>& buffer = m_buffers[m_device.place().drawSurface];
    buffer.resize(values.size() / sizeof(std::int16_t));
    std::memcpy(buffer.data(), values.data(), bytesOf(buffer).size());
}

void Accumulation::clear() {
    if (!available())
        return;
    std::array<GLfloat, 4> color{};
    glGetFloatv(GL_ACCUM_CLEAR_VALUE, color.data());
    forEachChannel(
        [&](std::int16_t& sum, std::size_t at) { sum = truncated(color.at(at % 4) * one); });
}

// The driver's own rounding is not exact, so it is asked where the value lies near the middle.
std::uint8_t Accumulation::encoded(Blitter& blitter, GLfloat light) {
    const double level =
        255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
    if (std::abs(level - std::round(level)) < 0.4)
        return std::lrint(level);
    const auto [known, isNew] = m_encoded.try_emplace(light, std::lrint(level));
    if (!isNew)
        return known->second;
    GLuint pixel = 0;
    glGenRenderbuffers(1, &pixel);
    glBindRenderbuffer(GL_RENDERBUFFER, pixel);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, 1, 1);
    if (blitter.select({GL_RENDERBUFFER, pixel}, Aspect::Color)) {
        const ScopedSwitch encoding(GL_FRAMEBUFFER_SRGB, true);
        const std::array color{light, light, light, 1.0F};
        glClearBufferfv(GL_COLOR, 0, color.data());
    }
    if (const Bytes read =
            readAspect(blitter.features(), {1, 1}, Aspect::Color, protocol::PixelFormat::Rgba8);
        !read.empty())
        known->second = read[0];
    glDeleteRenderbuffers(1, &pixel);
    return known->second;
}

void Accumulation::apply(GLenum operation, GLfloat value) {
    if (!available())
        return;
    const std::uint32_t surface = m_device.place().drawSurface;
    m_warnings.ifPixelsDiffer.add("glAccum is worked out by the player, since no EGL surface has "
                                  "that buffer. A driver may round or encode differently.");
    if (operation != GL_LOAD && !m_buffers.contains(surface))
        m_warnings.certain.add("glAccum uses what the accumulation buffer held before the frame, "
                               "which the capture does not hold.");
    if (operation == GL_ADD || operation == GL_MULT)
        return forEachChannel([&](std::int16_t& sum, std::size_t) {
            sum = operation == GL_ADD ? std::int16_t(sum + truncated(value * one))
                                      : truncated(GLfloat(sum) * value);
        });
    const Size size = m_device.surfaceSize(surface);
    std::optional<protocol::Image> window = readWindow(m_device.features(), size, GL_BACK);
    if (!window)
        return;
    flipRows(*window);
    Bytes& pixels = window->pixels;
    const bool linearLight = accumulatesInLinearLight(m_device.surface(surface));
    if (operation != GL_RETURN)
        return forEachChannel([&](std::int16_t& sum, std::size_t at) {
            const std::int16_t share =
                truncated(windowValue(pixels[at], at, linearLight) * (value * one));
            sum = operation == GL_LOAD ? share : std::int16_t(sum + share);
        });
    std::array<GLboolean, 4> mask{};
    glGetBooleanv(GL_COLOR_WRITEMASK, mask.data());
    std::vector<std::pair<std::size_t, GLfloat>> returned;
    forEachChannel([&](std::int16_t& sum, std::size_t at) {
        if (mask.at(at % 4) != GL_FALSE)
            returned.emplace_back(at, std::clamp(GLfloat(sum) * (value / one), 0.0F, 1.0F));
    });
    m_device.withHelper(surface, [&](Blitter& blitter) {
        for (const auto& [at, light] : returned)
            pixels[at] = linearLight && at % 4 != 3 ? encoded(blitter, light)
                                                    : std::uint8_t(std::lrint(light * 255));
        blitter.select({}, Aspect::Color);
        blitter.paint(size, -1, protocol::PixelFormat::Rgba8, pixels);
    });
}

} // namespace stillframe::gl
