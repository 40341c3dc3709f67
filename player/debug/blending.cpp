#include "player/fragment_rules.h"

#include <cmath>
#include <utility>

namespace stillframe::player {
namespace {

using base::Encoding;
using Of = BlendFactor::Of;

Color clamped(Encoding encoding, Color color) {
    // What is not known stays so.
    color.resize(4, NAN);
    if (encoding == Encoding::Unorm || encoding == Encoding::Snorm)
        for (double& value : color)
            value = std::clamp(value, encoding == Encoding::Snorm ? -1.0 : 0.0, 1.0);
    return color;
}

struct Operands {
    Color source;
    Color under;
    Color constant;
    Color second;
};

double blend(const BlendRule& rule, std::size_t channel, const Operands& operands) {
    const Color& source = operands.source;
    const Color& under = operands.under;
    // In the order of BlendFactor::Of.
    const std::array values{1.0,
                            source[channel],
                            source[3],
                            under[channel],
                            under[3],
                            operands.constant[channel],
                            operands.constant[3],
                            operands.second[channel],
                            operands.second[3],
                            channel == 3 ? 1 : std::min(source[3], 1 - under[3])};
    const auto weigh = [&](double value, BlendFactor factor) {
        const double weight = values.at(std::size_t(factor.of));
        return value * (factor.inverse ? 1 - weight : weight);
    };
    const double top = weigh(source[channel], rule.source);
    const double bottom = weigh(under[channel], rule.destination);
    switch (rule.equation) {
    case BlendRule::Equation::Min:
        return std::min(source[channel], under[channel]);
    case BlendRule::Equation::Max:
        return std::max(source[channel], under[channel]);
    case BlendRule::Equation::Subtract:
        return top - bottom;
    case BlendRule::Equation::ReverseSubtract:
        return bottom - top;
    default:
        return top + bottom;
    }
}

bool leadsThere(const Blending& blending, const protocol::PixelEvent& event) {
    Color expected = event.before.color;
    double roundings = 2;
    double largest = 1e-3;
    for (const protocol::Fragment& fragment : event.fragments) {
        if (fragment.fate != protocol::Fate::Passed)
            continue;
        const Color before = std::exchange(expected, blending.run(fragment, expected));
        roundings += blending.enabled ? 2 : 0;
        // A difference of large numbers is as coarse as they are.
        for (const Color* one : {&before, &std::as_const(expected), &fragment.output.color})
            for (const double value : *one)
                largest = blending.enabled && std::isfinite(value)
                              ? std::max(largest, std::abs(value))
                              : largest;
    }
    for (std::size_t channel = 0; channel < std::min(expected.size(), event.after.color.size());
         ++channel) {
        const int bits = blending.bits.at(channel);
        const double size = std::abs(expected[channel]);
        double step = 1 / (std::exp2(std::clamp(bits, 1, 8)) - 1);
        double range = 2; // what happens beyond it is the driver's choice
        if (blending.encoding == Encoding::Sint || blending.encoding == Encoding::Uint) {
            step = 0;
            range = std::exp2(blending.encoding == Encoding::Sint ? bits - 1 : bits);
        } else if (blending.encoding == Encoding::Float) {
            step = std::max(largest, size) * (bits == 32 ? 0x1p-18 : std::exp2(6 - bits));
            range = bits == 32 ? 1e38 : 6e4;
        }
        if (size < range &&
            !(std::abs(expected[channel] - event.after.color[channel]) <= step * roundings))
            return false;
    }
    return true;
}

} // namespace

bool Blending::takesSecondSource() const {
    const auto isSecond = [](BlendFactor factor) {
        return factor.of == Of::Second || factor.of == Of::SecondAlpha;
    };
    return enabled && std::ranges::any_of(rules, [&](const BlendRule& rule) {
               return isSecond(rule.source) || isSecond(rule.destination);
           });
}

std::array<bool, 4> Blending::channelsInUse() const {
    std::array<bool, 4> used{};
    for (std::size_t channel = 0; channel < 3; ++channel)
        used.at(channel) = written.at(channel) && bits.at(channel) != 0;
    used[3] = used != decltype(used){} && enabled && rules[0].source.of == Of::SourceAlpha;
    return used;
}

Color Blending::decoded(Color stored) const {
    for (std::size_t channel = 0; encodes && channel + 1 < stored.size(); ++channel) {
        double& value = stored[channel];
        value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return stored;
}

Color Blending::run(const protocol::Fragment& fragment, const Color& stored) const {
    if (stored.size() != 4)
        return stored;
    Operands operands{clamped(encoding, fragment.output.color), decoded(stored),
                      clamped(encoding, constant), clamped(encoding, fragment.secondOutput)};
    operands.source[3] *= fragment.coverage.value_or(1);
    Color result = operands.source;
    for (std::size_t channel = 0; enabled && channel < 4; ++channel)
        result[channel] = blend(rules.at(channel / 3), channel, operands);
    result = clamped(encoding, result);
    for (std::size_t channel = 0; channel < 4; ++channel) {
        double& value = result[channel];
        const double steps = std::exp2(bits.at(channel)) - 1;
        if (encodes && channel < 3)
            value = base::encodeSrgb(value);
        if (!written.at(channel) || steps == 0)
            value = stored[channel];
        else if (encoding == Encoding::Unorm)
            value = std::round(value * steps) / steps;
        else if (encoding == Encoding::Float && bits.at(channel) < 16)
            value = std::max(value, 0.0); // these have no sign
    }
    return result;
}

bool Blending::explains(protocol::PixelEvent event) const {
    if (leadsThere(*this, event))
        return true;
    Blending other = *this;
    other.encodes = encodes || mayEncode;
    for (protocol::Fragment& fragment : event.fragments)
        for (double& value : fragment.output.color)
            value = mayDropSign ? std::max(value, 0.0) : value;
    return leadsThere(other, event);
}

} // namespace stillframe::player
