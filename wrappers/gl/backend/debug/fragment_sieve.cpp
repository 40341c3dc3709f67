#include "wrappers/gl/backend/debug/fragment_sieve.h"

#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/inspect/texels.h"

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

std::vector<bool> viewportsHolding(const Features& features, Point at) {
    std::vector<bool> holding;
    const GLint count =
        features.since(41, never, "GL_ARB_viewport_array") ? getInteger(GL_MAX_VIEWPORTS) : 0;
    for (GLint index = 0; index < count; ++index) {
        std::array<GLint, 4> box{};
        glGetIntegeri_v(GL_SCISSOR_BOX, index, box.data());
        holding.push_back(!glIsEnabledi(GL_SCISSOR_TEST, index) ||
                          Box{0, 0, box[2], box[3]}.holds({at.x - box[0], at.y - box[1]}));
    }
    return holding;
}

} // namespace

bool scissorsDisagree(const Features& features, Point at) {
    const std::vector<bool> holding = viewportsHolding(features, at);
    return std::ranges::adjacent_find(holding, std::not_equal_to()) != holding.end();
}

void scissorTo(Point at) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(at.x, at.y, 1, 1);
}

bool mayFetch(Replayer& replayer) {
    return mayUse(replayer, "_framebuffer_fetch");
}

FragmentSieve::FragmentSieve(Replayer& replayer, const DrawTarget& target, Point at,
                             const Scrutiny& how, std::optional<GLuint> output)
    : m_replayer(replayer), m_target(target), m_at(at), m_sampleAt(at), m_sample(how.sample) {
    const Features& features = replayer.device().features();
    if (scissorsDisagree(features, at))
        m_viewports = viewportsHolding(features, at);
    std::map<GLuint, GLenum> otherFormats;
    if (output && mayFetch(replayer)) {
        const ScopedFramebuffer real(features, GL_DRAW_FRAMEBUFFER, target.framebuffer);
        for (const auto& [one, image] : imagesOf(replayer, target.framebuffer)) {
            DrawTarget fetched = describeTarget(replayer, target.framebuffer, one).value_or(target);
            fetched.layer = target.layer;
            m_underlays[one] =
                Blending(replayer, fetched).decoded(readPixel(replayer, fetched, at).color);
            if (one != output)
                otherFormats[one] = fetched.outputFormat();
        }
    }
    m_own.output = output.value_or(0);
    m_own.buffer = GL_COLOR_ATTACHMENT0 + m_own.output;
    m_own.pixelFormat = output && target.outputFormat() != GL_RGBA32F
                            ? target.pixelFormat
                            : protocol::PixelFormat::RgbaFloat;
    m_own.layer = m_sample ? std::nullopt : target.layer;
    // Rows may be counted from the top, by the driver in a window or by the shader.
    const bool tall = target.framebuffer == 0 || mayUse(replayer, "origin_upper_left");
    m_scratch.emplace(
        how.exact ? target.size : Size{at.x + 1, tall ? target.size.height : at.y + 1},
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
        m_sampleAt.y = target.size.height - 1 - at.y;
}

void FragmentSieve::wipe() const {
    m_scratch->bind();
    scissorTo(m_at);
    m_scratch->clear();
    for (const auto& [output, color] : m_underlays)
        m_scratch->fill(output, color);
}

void FragmentSieve::isolate() const {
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

void FragmentSieve::letThrough(std::uint32_t fragment, const Color& underlay) const {
    const Features& features = m_replayer.device().features();
    wipe();
    if (!underlay.empty())
        m_scratch->fill(m_own.output, underlay);
    disableTargetTests(features);
    countInStencil(features);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    glStencilFunc(GL_EQUAL, GLint(fragment), 0xFF);
    isolate();
}

void FragmentSieve::applyTests(const DrawProbe& probe, const PixelValue& stored) const {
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

PixelValue FragmentSieve::read() const {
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
