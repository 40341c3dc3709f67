// The window has 8 bits for the buffer's 16, so it takes several looks.
#include "wrappers/gl/capture/accumulation_reading.h"

#include "wrappers/gl/capture/native.h"
#include "wrappers/gl/state/accumulation_values.h"
#include "wrappers/gl/state/pixel_store.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

using Values = std::vector<std::int16_t>;

struct AccumulatingWindow {
    Context& context;
    Size size;
    GLenum buffer;
    bool linearLight;

    Bytes read() const {
        return readAspect(context.features(), size, Aspect::Color, protocol::PixelFormat::Rgba8);
    }
    Bytes show(GLfloat factor) const {
        glAccum(GL_RETURN, factor);
        return read();
    }
    void paint(const Bytes& pixels) const {
        HelperContext helper(context, context.native.drawSurface);
        helper.blitter().select({}, Aspect::Color);
        glDrawBuffer(buffer);
        helper.blitter().paint(size, -1, protocol::PixelFormat::Rgba8, pixels);
    }
};

// The high bits are read and taken away, what is left is read magnified, and at the end all that
// was taken is added again. Only Mesa's integers come back to the same values.
Values takeApart(const AccumulatingWindow& window) {
    Values values(window.size.area() * 4);
    const auto part = [&](const Bytes& levels, std::size_t at, GLfloat factor) {
        return windowValue(levels[at], at, window.linearLight) * (accumulationOne / factor);
    };
    std::vector<std::pair<GLfloat, Bytes>> taken;
    for (const GLfloat factor : {1.0F, -1.0F, 128.0F, -128.0F}) {
        const Bytes& levels = taken.emplace_back(1 / factor, window.show(factor)).second;
        glAccum(GL_ACCUM, -1 / factor);
        for (std::size_t at = 0; at < levels.size(); ++at)
            values[at] = std::int16_t(values[at] + int(part(levels, at, factor)));
    }
    for (const GLfloat factor : {2048.0F, -2048.0F}) {
        const Bytes levels = window.show(factor);
        for (std::size_t at = 0; at < levels.size(); ++at)
            values[at] = std::int16_t(values[at] + std::lrint(part(levels, at, factor)));
    }
    for (const auto& [share, levels] : taken) {
        window.paint(levels);
        glAccum(GL_ACCUM, share);
    }
    return values;
}

// The least value that the GPU stores as each level, which is not just halfway from the one before.
std::array<GLfloat, 257> startsOfLevels(Context& context) {
    constexpr Size size{64, 64};
    std::vector<GLfloat> ramp(size.area() * 4);
    for (std::size_t at = 0; at < ramp.size(); ++at)
        ramp[at] = GLfloat(at) / GLfloat(ramp.size());
    HelperContext helper(context, context.native.drawSurface);
    Blitter& blitter = helper.blitter();
    const GLuint image = bindNewRenderbuffer(GL_RGBA8, size);
    blitter.select({GL_RENDERBUFFER, image}, Aspect::Color);
    blitter.paint(size, -1, protocol::PixelFormat::RgbaFloat, bytesOf(ramp));
    const Bytes levels =
        readAspect(blitter.features(), size, Aspect::Color, protocol::PixelFormat::Rgba8);
    glDeleteRenderbuffers(1, &image);
    std::array<GLfloat, 257> starts{};
    for (std::size_t at = levels.size(); at-- > 0;)
        starts.at(levels[at]) = ramp[at];
    starts.back() = INFINITY;
    return starts;
}

// This only looks. Each factor puts the steps between levels at other values, and so narrows down
// where each one lies.
Values narrowDown(const AccumulatingWindow& window) {
    constexpr int looksPerOctave = 64;
    const std::array<GLfloat, 257> starts = startsOfLevels(window.context);
    Values values(window.size.area() * 4);
    for (const GLfloat sign : {1.0F, -1.0F}) {
        const Bytes present = window.show(sign * accumulationOne);
        if (std::ranges::none_of(present, std::identity()))
            continue;
        std::vector<GLfloat> least(present.size(), 0);
        std::vector<GLfloat> most(present.size(), 1);
        for (int look = -2 * looksPerOctave; look < 4 * looksPerOctave; ++look) {
            const GLfloat factor = std::exp2(GLfloat(look) / looksPerOctave);
            const Bytes levels = window.show(sign * factor);
            for (std::size_t at = 0; at < std::min(levels.size(), present.size()); ++at) {
                least[at] = std::max(least[at], starts[levels[at]] / factor);
                most[at] = std::min(most[at], starts[levels[at] + 1] / factor);
            }
        }
        for (std::size_t at = 0; at < present.size(); ++at)
            if (present[at] != 0)
                values[at] = std::int16_t(std::lrint(
                    sign * std::min((least[at] + most[at]) / 2, 1.0F) * accumulationOne));
    }
    return values;
}

} // namespace

void writeAccumulation(CallBuffer& out, Context& context, const SurfaceLayout& layout) {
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
    const AccumulatingWindow window{context,
                                    {GLsizei(layout.width), GLsizei(layout.height)},
                                    buffer,
                                    accumulatesInLinearLight(layout)};
    const Bytes picture = window.read();
    if (picture.empty())
        return;
    const bool mesa = getString(GL_VERSION).find("Mesa") != std::string::npos;
    const Values values = mesa ? takeApart(window) : narrowDown(window);
    window.paint(picture);
    out.add(Id::sfAccumulation, bytesOf(values).size(), bytesOf(values));
}

} // namespace stillframe::gl
