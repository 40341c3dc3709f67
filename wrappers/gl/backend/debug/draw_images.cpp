#include "wrappers/gl/backend/debug/draw_images.h"

#include "player/player_loop.h"
#include "wrappers/gl/replay/program_variant.h"
#include "wrappers/gl/state/pixel_store.h"

#include "wrappers/gl/backend/debug/fragment_state.h"
#include <cstring>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::PixelFormat;

Bytes readScratch(const Features& features, const Scratch& scratch, Size size, Aspect aspect,
                  PixelFormat format) {
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, scratch.framebuffer());
    const PlainReading plain(features);
    Bytes pixels = readAspect(features, size, aspect, format);
    if (pixels.empty())
        throw std::runtime_error(
            "this driver cannot read back what the answer needs. Open the capture on another.");
    return pixels;
}

void copy(GLuint from, GLuint to, Size size, GLbitfield aspects) {
    const ScopedSwitch scissor(GL_SCISSOR_TEST, false);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    clearErrors();
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, aspects,
                      GL_NEAREST);
    if (raisedError())
        throw player::BadRequest(fmt::format(
            "the driver cannot copy this target's depth and stencil{}. Ask for a pixel's history "
            "instead.",
            getInteger(GL_SAMPLES) > 0 ? ", as OpenGL ES cannot if they are multisampled" : ""));
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

// The draw's own state comes back, since a clear changes it.
void clearWhole(const Scratch& scratch, const DrawProbe& probe, float color = 0) {
    glDisable(GL_SCISSOR_TEST);
    scratch.clear(color);
    probe.restoreState();
}

void blendBy(GLenum factor) {
    glDisable(GL_COLOR_LOGIC_OP);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(factor, factor);
    clearErrors();
}

} // namespace

void FragmentCounter::add(Replayer& replayer, const player::Variant& variant) {
    DrawProbe probe(replayer, variant.draw);
    if (!probe.usable())
        return;
    const Features& features = replayer.device().features();
    m_size = {variant.size.width, variant.size.height};
    if (!m_scratch)
        clearWhole(m_scratch.emplace(m_size, 0, 0, GL_DEPTH24_STENCIL8), probe);
    m_scratch->bind();
    switchOff(features, variant.without);
    countInStencil(features);
    std::optional<ScopedVariant> replaced;
    if (variant.without.has(player::Test::Discard))
        keepAllFragments(replayer, replaced);
    if (variant.wireframe) {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glLineWidth(1);
    }
    probe.draw();
}

Marks FragmentCounter::take(Replayer& replayer) {
    Marks marks = m_scratch ? readScratch(replayer.device().features(), *m_scratch, m_size,
                                          Aspect::Stencil, PixelFormat::Rgba8)
                            : Marks();
    m_scratch.reset();
    return marks;
}

// Blending turns a white pixel black wherever a fragment passes, whatever its colour. A shader with
// no colour, or one that discards after early tests, shows by the depth that it writes.
Marks passingPixels(Replayer& replayer, std::uint32_t draw, const DrawTarget& target, Aspect test) {
    DrawProbe probe(replayer, draw);
    Marks marks(target.size.area());
    if (!probe.usable())
        return marks;
    const Features& features = replayer.device().features();
    const Scratch resolved(target.size, GL_RGBA8, target.output, target.depthFormat);
    const Scratch scratch(target.size, GL_RGBA8, target.output, target.depthFormat, target.samples);
    clearWhole(scratch, probe, 1);
    copy(target.framebuffer, scratch.framebuffer(), target.size,
         GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    const auto read = [&](Aspect aspect) {
        copy(scratch.framebuffer(), resolved.framebuffer(), target.size,
             GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        scratch.bind();
        return readScratch(features, resolved, target.size, aspect, PixelFormat::Rgba8);
    };
    const bool byDepth = target.depthBits != 0 && (target.buffer == GL_NONE || !features.es());
    const Bytes before = byDepth ? read(Aspect::Depth) : Bytes();
    if (test == Aspect::Depth)
        glDisable(GL_STENCIL_TEST);
    if (test == Aspect::Stencil || !glIsEnabled(GL_DEPTH_TEST)) {
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_ALWAYS);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    blendBy(GL_ZERO);
    probe.draw();
    const Bytes colors = read(Aspect::Color);
    const Bytes after = byDepth ? read(Aspect::Depth) : Bytes();
    for (std::size_t at = 0; at < marks.size(); ++at)
        marks[at] = colors[at * 4] != 255 ||
                    (byDepth && std::memcmp(&before[at * 4], &after[at * 4], 4) != 0);
    return marks;
}

void OutputSum::add(Replayer& replayer, std::uint32_t draw, const DrawTarget& target, bool tested) {
    DrawProbe probe(replayer, draw);
    if (!probe.usable() || target.buffer == GL_NONE || target.outputFormat() != GL_RGBA32F)
        return;
    const Features& features = replayer.device().features();
    const std::array<bool, 4> mask = readBlending(replayer, target).channelsInUse();
    tested = tested && target.samples == 0 && target.depthFormat != 0;
    if (!m_scratch) {
        m_size = target.size;
        clearWhole(
            m_scratch.emplace(m_size, GL_RGBA32F, target.output, tested ? target.depthFormat : 0),
            probe);
    }
    if (tested)
        copy(target.framebuffer, m_scratch->framebuffer(), m_size,
             GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    m_scratch->bind();
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    blendBy(GL_ONE);
    if (features.es() && !features.since(never, 32, "GL_EXT_float_blend"))
        glDisable(GL_BLEND);
    probe.draw();
}

std::vector<float> OutputSum::take(Replayer& replayer) {
    if (!m_scratch)
        return {};
    const Bytes bytes = readScratch(replayer.device().features(), *m_scratch, m_size, Aspect::Color,
                                    PixelFormat::RgbaFloat);
    m_scratch.reset();
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

} // namespace stillframe::gl
