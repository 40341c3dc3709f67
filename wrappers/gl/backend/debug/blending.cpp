#include "wrappers/gl/backend/debug/blending.h"

#include <cmath>

namespace stillframe::gl {
namespace {

bool isSecond(GLenum factor) {
    return factor == GL_SRC1_COLOR || factor == GL_ONE_MINUS_SRC1_COLOR ||
           factor == GL_SRC1_ALPHA || factor == GL_ONE_MINUS_SRC1_ALPHA;
}

double encodeSrgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

} // namespace

Blending::Blending(Replayer& replayer, const DrawTarget& target) {
    const Features& features = replayer.device().features();
    const bool indexed = features.since(40, 32, "GL_ARB_draw_buffers_blend");
    const auto get = [&](GLenum pname) {
        return GLenum(indexed ? getInteger(pname, target.output) : getInteger(pname));
    };
    const bool integers = target.outputFormat() != GL_RGBA32F;
    const bool several = features.since(30, 32);
    m_enabled =
        !integers && (several ? glIsEnabledi(GL_BLEND, target.output) : glIsEnabled(GL_BLEND));
    m_rules = {
        Rule{get(GL_BLEND_EQUATION_RGB), get(GL_BLEND_SRC_RGB), get(GL_BLEND_DST_RGB)},
        Rule{get(GL_BLEND_EQUATION_ALPHA), get(GL_BLEND_SRC_ALPHA), get(GL_BLEND_DST_ALPHA)}};
    several ? glGetIntegeri_v(GL_COLOR_WRITEMASK, target.output, m_mask.data())
            : glGetIntegerv(GL_COLOR_WRITEMASK, m_mask.data());
    std::array<GLfloat, 4> constant{};
    glGetFloatv(GL_BLEND_COLOR, constant.data());
    m_constant.assign(constant.begin(), constant.end());
    const GLenum equation = m_rules[0].equation;
    m_known = target.buffer != GL_NONE && target.samples == 0 &&
              (features.es() || !glIsEnabled(GL_COLOR_LOGIC_OP)) &&
              (!m_enabled || (equation >= GL_FUNC_ADD && equation <= GL_FUNC_REVERSE_SUBTRACT));

    const bool converts = (features.es() && !features.has("GL_EXT_sRGB_write_control")) ||
                          glIsEnabled(GL_FRAMEBUFFER_SRGB);
    if (target.framebuffer == 0) {
        const SurfaceLayout& surface = replayer.device().surface(target.image.key.name);
        m_bits = {GLint(surface.redBits), GLint(surface.greenBits), GLint(surface.blueBits),
                  GLint(surface.alphaBits)};
        m_known = m_known && !surface.floating;
        m_encodes = converts && surface.srgb;
        m_mayEncode = converts && !features.es();
    } else if (target.buffer != GL_NONE) {
        const auto of = [&](GLenum pname) {
            return query(glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, target.buffer,
                         pname);
        };
        for (GLenum channel = 0; channel < 4; ++channel)
            m_bits.at(channel) = of(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + channel);
        m_type = of(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
        m_encodes = converts && of(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
        m_mayDropSign = m_type == GL_SIGNED_NORMALIZED && features.legacy() &&
                        getInteger(GL_CLAMP_FRAGMENT_COLOR) == GL_FIXED_ONLY;
    }
    clearErrors();
}

bool Blending::takesSecondSource() const {
    return m_enabled && std::ranges::any_of(m_rules, [](const Rule& rule) {
               return isSecond(rule.source) || isSecond(rule.destination);
           });
}

Color Blending::decoded(Color stored) const {
    for (std::size_t channel = 0; m_encodes && channel + 1 < stored.size(); ++channel) {
        double& value = stored[channel];
        value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return stored;
}

Color Blending::clamped(Color color) const {
    // What is not known stays so.
    color.resize(4, NAN);
    if (m_type == GL_UNSIGNED_NORMALIZED || m_type == GL_SIGNED_NORMALIZED)
        for (double& value : color)
            value = std::clamp(value, m_type == GL_SIGNED_NORMALIZED ? -1.0 : 0.0, 1.0);
    return color;
}

double Blending::blend(std::size_t channel, const Color& source, const Color& second,
                       const Color& under) const {
    const Color constant = clamped(m_constant);
    const auto factor = [&](GLenum which) -> double {
        const struct {
            GLenum plain, inverse;
            double value;
        } factors[] = {{GL_ONE, GL_ZERO, 1},
                       {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, source[channel]},
                       {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, source[3]},
                       {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, under[channel]},
                       {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, under[3]},
                       {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, constant[channel]},
                       {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, constant[3]},
                       {GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, second[channel]},
                       {GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA, second[3]}};
        for (const auto& one : factors)
            if (which == one.plain || which == one.inverse)
                return which == one.plain ? one.value : 1 - one.value;
        return channel == 3 ? 1 : std::min(source[3], 1 - under[3]); // GL_SRC_ALPHA_SATURATE
    };
    const Rule& rule = m_rules.at(channel / 3);
    const double top = source[channel] * factor(rule.source);
    const double bottom = under[channel] * factor(rule.destination);
    switch (rule.equation) {
    case GL_MIN:
        return std::min(source[channel], under[channel]);
    case GL_MAX:
        return std::max(source[channel], under[channel]);
    case GL_FUNC_SUBTRACT:
        return top - bottom;
    case GL_FUNC_REVERSE_SUBTRACT:
        return bottom - top;
    default:
        return top + bottom;
    }
}

Color Blending::run(const protocol::Fragment& fragment, const Color& stored) const {
    if (stored.size() != 4)
        return stored;
    Color source = clamped(fragment.output.color);
    source[3] *= fragment.coverage.value_or(1);
    Color result = source;
    for (std::size_t channel = 0; m_enabled && channel < 4; ++channel)
        result[channel] = blend(channel, source, clamped(fragment.secondOutput), decoded(stored));
    result = clamped(result);
    for (std::size_t channel = 0; channel < 4; ++channel) {
        double& value = result[channel];
        const double steps = std::exp2(m_bits.at(channel)) - 1;
        if (m_encodes && channel < 3)
            value = encodeSrgb(value);
        if (m_mask.at(channel) == 0 || steps == 0)
            value = stored[channel];
        else if (m_type == GL_UNSIGNED_NORMALIZED)
            value = std::round(value * steps) / steps;
        else if (m_type == GL_FLOAT && m_bits.at(channel) < 16)
            value = std::max(value, 0.0); // these have no sign
    }
    return result;
}

bool Blending::leadsThere(const protocol::PixelEvent& event) const {
    Color expected = event.before.color;
    double roundings = 2;
    double largest = 1e-3;
    for (const protocol::Fragment& fragment : event.fragments) {
        if (fragment.fate != protocol::Fate::Passed)
            continue;
        const Color before = std::exchange(expected, run(fragment, expected));
        roundings += m_enabled ? 2 : 0;
        // A difference of large numbers is as coarse as they are.
        for (const Color* one : {&before, &std::as_const(expected), &fragment.output.color})
            for (const double value : *one)
                largest = m_enabled && std::isfinite(value) ? std::max(largest, std::abs(value))
                                                            : largest;
    }
    for (std::size_t channel = 0; channel < std::min(expected.size(), event.after.color.size());
         ++channel) {
        const GLint bits = m_bits.at(channel);
        const double size = std::abs(expected[channel]);
        double step = 1 / (std::exp2(std::clamp(bits, 1, 8)) - 1);
        double range = 2; // what happens beyond it is the driver's choice
        if (m_type == GL_INT || m_type == GL_UNSIGNED_INT) {
            step = 0;
            range = std::exp2(m_type == GL_INT ? bits - 1 : bits);
        } else if (m_type == GL_FLOAT) {
            step = std::max(largest, size) * (bits == 32 ? 0x1p-18 : std::exp2(6 - bits));
            range = bits == 32 ? 1e38 : 6e4;
        }
        if (size < range &&
            !(std::abs(expected[channel] - event.after.color[channel]) <= step * roundings))
            return false;
    }
    return true;
}

bool Blending::explains(protocol::PixelEvent event) const {
    if (leadsThere(event))
        return true;
    Blending other = *this;
    other.m_encodes = m_encodes || m_mayEncode;
    for (protocol::Fragment& fragment : event.fragments)
        for (double& value : fragment.output.color)
            value = m_mayDropSign ? std::max(value, 0.0) : value;
    return other.leadsThere(event);
}

} // namespace stillframe::gl
