// Hashes of all that an object holds. The wrapper and the player use the same code, so that equal
// contents give equal hashes. Any thread with a context. Empty for what cannot be read.
#pragma once

#include "wrappers/gl/state/blitter.h"

namespace stillframe::gl {

std::uint64_t digestOf(ByteView bytes, std::uint64_t before = 0);

// Of a buffer, a texture or a renderbuffer, in the blitter's own context.
std::optional<std::uint64_t> digestOf(Blitter& blitter, NameClass nameClass, GLuint name);

// Of the read surface's depth and stencil. The context is left as it was found.
std::optional<std::uint64_t> digestOfDepth(const Features& features, const SurfaceLayout& surface);
// NVIDIA rounds a window's depth and a pbuffer's differently, so that digest holds the sum of all
// depths, which may be off by one step for each pixel.
bool depthDigestsAgree(std::uint64_t one, std::uint64_t other, const SurfaceLayout& surface);

} // namespace stillframe::gl
