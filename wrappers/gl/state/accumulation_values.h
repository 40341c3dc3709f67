// How a driver's glAccum turns a window's 8 bits into its buffer's 16.
#pragma once

#include "wrappers/gl/state/driver.h"

#include <cmath>

namespace stillframe::gl {

constexpr GLfloat accumulationOne = 32767;

// Mesa works in linear light if the window could be sRGB, even with GL_FRAMEBUFFER_SRGB off.
inline bool accumulatesInLinearLight(const SurfaceLayout& surface) {
    return surface.srgb && getString(GL_VERSION).find("Mesa") != std::string::npos;
}

// Of a channel of RGBA pixels, at that position among them.
inline GLfloat windowValue(std::uint8_t level, std::size_t position, bool linearLight) {
    if (!linearLight || position % 4 == 3)
        return GLfloat(level) * (1.0F / 255);
    const double encoded = level / 255.0;
    return GLfloat(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

} // namespace stillframe::gl
