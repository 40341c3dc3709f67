#include "wrappers/gl/backend/debug/pixel_probe.h"

#include "wrappers/gl/backend/debug/fragment_state.h"
#include "wrappers/gl/backend/debug/pixel_reading.h"
#include "wrappers/gl/backend/inspect/image_reading.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"

namespace stillframe::gl {
namespace {

using protocol::PixelValue;

// In a context of the player's own, since only a shader can reach a sample.
std::vector<double> sampleOf(Replayer& replayer, const ObjectKey& key, GLuint name, Point at,
                             GLint sample, Aspect aspect) {
    glFinish();
    const ImageObject object = describeImageObject(replayer, key, name);
    if (object.levels.empty() || std::ranges::count(object.levels[0].aspects, aspect) == 0)
        return {};
    const auto images = readSamples(replayer, object, object.levels[0], 0, aspect);
    if (sample >= std::ssize(images))
        return {};
    const protocol::Image& image = images[sample];
    std::vector<double> channels(4);
    for (std::size_t channel = 0; channel < 4; ++channel)
        channels[channel] = protocol::channelValue(
            image, std::size_t(image.height - 1 - at.y) * image.width + at.x, channel);
    return channels;
}

} // namespace

PixelProbe::PixelProbe(Replayer& replayer, const DrawTarget& target, const Spot& spot)
    : m_replayer(replayer), m_target(target), m_at(spot.at), m_sampleAt(spot.at),
      m_sample(spot.sample) {
    const Features& features = replayer.device().features();
    for (const Box& box : scissorBoxes(features))
        m_viewports.push_back(box.holds(m_at));
    if (std::ranges::adjacent_find(m_viewports, std::not_equal_to()) == m_viewports.end())
        m_viewports.clear();
    std::map<GLuint, GLenum> otherFormats;
    if (!spot.identifies && mayFetch(replayer)) {
        const ScopedFramebuffer real(features, GL_DRAW_FRAMEBUFFER, target.framebuffer);
        for (const player::Attachment& one : attachmentsOf(replayer, target.framebuffer).colors) {
            DrawTarget fetched = describeTarget(replayer, target.framebuffer, one.output);
            fetched.layer = target.layer;
            m_underlays[one.output] =
                readBlending(replayer, fetched).decoded(readPixel(replayer, fetched, m_at).color);
            if (one.output != target.output)
                otherFormats[one.output] = fetched.outputFormat();
        }
    }
    m_own.output = spot.identifies ? 0 : target.output;
    m_own.buffer = GL_COLOR_ATTACHMENT0 + m_own.output;
    m_own.pixelFormat = !spot.identifies && target.outputFormat() != GL_RGBA32F
                            ? target.pixelFormat
                            : protocol::PixelFormat::RgbaFloat;
    m_own.layer = m_sample ? std::nullopt : target.layer;
    // Rows may be counted from the top, by the driver in a window or by the shader.
    const bool tall = target.framebuffer == 0 || mayUse(replayer, "origin_upper_left");
    m_scratch.emplace(
        spot.exactSize ? target.size : Size{m_at.x + 1, tall ? target.size.height : m_at.y + 1},
        m_own.outputFormat(), m_own.output,
        // The same precision as the real target, where a format with a stencil has it.
        target.depthBits == 24 ? GL_DEPTH24_STENCIL8 : GL_DEPTH32F_STENCIL8,
        m_sample ? target.samples : 0, m_own.layer ? target.layers : 0);
    for (const auto& [one, format] : otherFormats)
        m_scratch->addColor(one, format);
    m_own.framebuffer = m_scratch->framebuffer();
    m_own.depthBits = 24;
    m_own.stencilBits = 8;
    // A sample is read through another framebuffer, which is not turned over.
    if (target.framebuffer == 0 && m_scratch->orientLikeWindow(features))
        m_sampleAt.y = target.size.height - 1 - m_at.y;
}

void PixelProbe::wipe() const {
    m_scratch->bind();
    scissorTo(m_at);
    m_scratch->clear();
    for (const auto& [output, color] : m_underlays)
        m_scratch->fill(output, color);
}

void PixelProbe::isolate() const {
    for (const GLenum cap : {GL_BLEND, GL_COLOR_LOGIC_OP, GL_DITHER, GL_SAMPLE_ALPHA_TO_ONE})
        glDisable(cap);
    for (GLuint index = 0; index < m_viewports.size(); ++index)
        if (!m_viewports[index])
            glScissorIndexed(index, 0, 0, 0, 0);
    if (m_sample) {
        glEnable(GL_SAMPLE_MASK);
        glSampleMaski(0, 1U << (*m_sample % 32));
    }
    clearErrors();
}

void PixelProbe::letThrough(std::uint32_t fragment, const Color& underlay) const {
    const Features& features = m_replayer.device().features();
    wipe();
    if (!underlay.empty())
        m_scratch->fill(m_own.output, underlay);
    switchOff(features, player::targetTests);
    countInStencil(features);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    glStencilFunc(GL_EQUAL, GLint(fragment), 0xFF);
    isolate();
}

void PixelProbe::applyTests(const DrawProbe& probe, const PixelValue& stored) const {
    wipe();
    {
        const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
        glClearBufferfi(GL_DEPTH_STENCIL, 0, GLfloat(stored.depth.value_or(1)),
                        GLint(stored.stencil.value_or(0)));
    }
    probe.restoreState();
    scissorTo(m_at);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (m_target.depthBits == 0)
        glDisable(GL_DEPTH_TEST);
    if (m_target.stencilBits == 0)
        glDisable(GL_STENCIL_TEST);
    isolate();
}

PixelValue PixelProbe::read() const {
    if (!m_sample)
        return readPixel(m_replayer, m_own, m_at);
    PixelValue value{sampleOf(m_replayer, {0, NameClass::Renderbuffer},
                              m_scratch->colorRenderbuffer(), m_sampleAt, *m_sample,
                              Aspect::Color)};
    readSample(m_replayer, m_sampleAt, *m_sample, value);
    return value;
}

void readSample(Replayer& replayer, Point at, GLint sample, PixelValue& into) {
    const auto read = [&](GLenum point, Aspect aspect) {
        if (getInteger(GL_DRAW_FRAMEBUFFER_BINDING) == 0)
            return sampleOf(replayer, keyOfWindow(replayer.device().place().drawSurface), 0, at,
                            sample, aspect);
        const Attachment attached =
            readAttachment(replayer.device().features(), GL_DRAW_FRAMEBUFFER, point);
        const NameClass kind =
            attached.objectType == GL_TEXTURE ? NameClass::Texture : NameClass::Renderbuffer;
        return attached.name == 0 ? std::vector<double>()
                                  : sampleOf(replayer, {0, kind, attached.name}, attached.name, at,
                                             sample, aspect);
    };
    if (const auto depth = read(GL_DEPTH_ATTACHMENT, Aspect::Depth); !depth.empty())
        into.depth = depth[0];
    if (const auto stencil = read(GL_STENCIL_ATTACHMENT, Aspect::Stencil); !stencil.empty())
        into.stencil = std::uint32_t(stencil[0]);
}

} // namespace stillframe::gl
