// What the colours of an overlay mean, which is the same for every API. Any thread.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace stillframe::player::overlay {

using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb red{255, 0, 0};
constexpr Rgb green{0, 255, 0};
constexpr Rgb blue{0, 0, 255};
constexpr Rgb magenta{255, 0, 255};
constexpr Rgb yellow{255, 255, 0};
// By the number of fragments; the last stands for any more.
constexpr std::array<Rgb, 9> heat{
    {{0, 0, 0}, blue, {0, 255, 255}, green, yellow, {255, 128, 0}, red, magenta, {255, 255, 255}}};

// So that no colour of the picture can be taken for a mark.
inline Rgb dimmed(Rgb color) {
    return {std::uint8_t(color[0] / 2), std::uint8_t(color[1] / 2), std::uint8_t(color[2] / 2)};
}

// For a pixel of that colour, whose values add up to `total`.
inline Rgb markIfNotFinite(Rgb color, double total) {
    const auto grey = std::uint8_t((color[0] + color[1] + color[2]) / 6);
    return std::isnan(total)    ? red
           : !std::isinf(total) ? Rgb{grey, grey, grey}
           : total > 0          ? green
                                : blue;
}

} // namespace stillframe::player::overlay
