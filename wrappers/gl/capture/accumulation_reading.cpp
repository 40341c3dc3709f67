#include "wrappers/gl/capture/accumulation_reading.h"

#include "wrappers/gl/capture/native.h"
#include "wrappers/gl/state/accumulation_values.h"
#include "wrappers/gl/state/pixel_store.h"

namespace stillframe::gl {

// The window has 8 bits for the buffer's 16. So the high bits are read and taken away, what is left
// is read magnified, and at the end all that was taken is added again.
void writeAccumulation(CallBuffer& out, Context& context, const SurfaceLayout& window) {
    const Size size{GLsizei(window.width), GLsizei(window.height)};
    const bool linearLight = accumulatesInLinearLight(window);
    const Features& features = context.features();
    const HiddenCalls hidden(context);
    if (getInteger(GL_ACCUM_RED_BITS) == 0 || getInteger(GL_RED_BITS) != 8 ||
        getInteger(GL_SAMPLE_BUFFERS) != 0 || context.condition ||
        context.native.drawSurface != context.native.readSurface ||
        getInteger(GL_ATTRIB_STACK_DEPTH) == getInteger(GL_MAX_ATTRIB_STACK_DEPTH))
        return;
    const GLenum buffer = windowDrawBuffer(features);
    const PlainReading plain(features);
    const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
    glPushAttrib(GL_COLOR_BUFFER_BIT | GL_SCISSOR_BIT | GL_PIXEL_MODE_BIT);
    const ScopeExit pop([] { glPopAttrib(); });
    for (const GLenum cap : {GL_SCISSOR_TEST, GL_DITHER, GL_FRAMEBUFFER_SRGB})
        glDisable(cap);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDrawBuffer(buffer);
    glReadBuffer(buffer);
    const auto read = [&] {
        return readAspect(features, size, Aspect::Color, protocol::PixelFormat::Rgba8);
    };
    const auto paint = [&](const Bytes& pixels) {
        HelperContext helper(context, context.native.drawSurface);
        helper.blitter().select({}, Aspect::Color);
        glDrawBuffer(buffer);
        helper.blitter().paint(size, -1, protocol::PixelFormat::Rgba8, pixels);
    };
    const auto show = [&](GLfloat factor) {
        glAccum(GL_RETURN, factor);
        return read();
    };
    const Bytes picture = read();
    if (picture.empty())
        return;
    std::vector<std::int16_t> values(picture.size());
    std::vector<std::pair<GLfloat, Bytes>> taken;
    for (const GLfloat factor : {1.0F, -1.0F, 128.0F, -128.0F}) {
        const Bytes& levels = taken.emplace_back(1 / factor, show(factor)).second;
        glAccum(GL_ACCUM, -1 / factor);
        for (std::size_t at = 0; at < levels.size(); ++at)
            values[at] = std::int16_t(values[at] + int(windowValue(levels[at], at, linearLight) *
                                                       (accumulationOne / factor)));
    }
    for (const GLfloat factor : {2048.0F, -2048.0F}) {
        const Bytes levels = show(factor);
        for (std::size_t at = 0; at < levels.size(); ++at)
            values[at] =
                std::int16_t(values[at] + std::lrint(windowValue(levels[at], at, linearLight) *
                                                     (accumulationOne / factor)));
    }
    for (const auto& [share, levels] : taken) {
        paint(levels);
        glAccum(GL_ACCUM, share);
    }
    paint(picture);
    out.add(Id::sfAccumulation, bytesOf(values).size(), bytesOf(values));
}

} // namespace stillframe::gl
