// Singles out one fragment of a pixel, and reads it even from one sample.
#include "wrappers/gl/debug/fragments.h"
#include "wrappers/gl/inspect/resource_ids.h"
#include "wrappers/gl/inspect/texels.h"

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

FragmentSieve::FragmentSieve(Replayer& replayer, const DrawTarget& target, Point at,
                             const Scrutiny& how, GLuint output, GLenum format)
    : m_replayer(replayer), m_at(at), m_sample(how.sample),
      // The same precision as the real target, where a format with a stencil has it.
      m_scratch(how.exact ? target.size : Size{at.x + 1, at.y + 1}, format, output,
                target.depthBits == 24 ? GL_DEPTH24_STENCIL8 : GL_DEPTH32F_STENCIL8,
                how.sample ? target.samples : 0) {
    const Features& features = replayer.device().features();
    // A sample is read through another framebuffer, which is not turned over.
    if (how.exact && target.framebuffer == 0 && m_scratch.orientLikeWindow(features) && m_sample)
        m_at.y = target.size.height - 1 - at.y;
    disableTargetTests(features);
    countInStencil(features);
    scissorTo(at);
    for (const GLenum cap : {GL_BLEND, GL_COLOR_LOGIC_OP, GL_DITHER, GL_SAMPLE_ALPHA_TO_ONE})
        glDisable(cap);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    failed();
}

void FragmentSieve::letThrough(std::uint32_t fragment) const {
    m_scratch.clear();
    glStencilFunc(GL_EQUAL, GLint(fragment), 0xFF);
    if (m_sample) {
        glEnable(GL_SAMPLE_MASK);
        glSampleMaski(0, 1U << (*m_sample % 32));
    }
}

PixelValue FragmentSieve::read(protocol::PixelFormat format) const {
    if (!m_sample)
        return readBoundPixel(m_replayer.device().features(), m_at, format, true, true);
    PixelValue value{sampleOf(m_replayer, {0, NameClass::Renderbuffer},
                              m_scratch.renderbuffer(true), m_at, *m_sample, Aspect::Color)};
    readSample(m_replayer, m_at, *m_sample, value);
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
