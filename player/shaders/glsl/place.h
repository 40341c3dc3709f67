// Which scalars of a variable an access touched, once its indices are known. Any thread.
#pragma once

#include "player/shaders/glsl/probes.h"

#include <span>

namespace stillframe::glsl {

// The part of a variable that an access has come to.
struct Place {
    std::string path;
    Type type;
    std::size_t offset = 0;           // of its first scalar
    std::vector<std::size_t> touched; // which of its scalars the access goes on to
    bool inRange = true;
};

// Stops at a vector or a matrix, which is shown whole; but others write to memory too, so of
// that only the very part is known.
// It takes the computed indices from the front of `words`.
Place placeOf(const Shader& shader, const Access& access, std::span<const std::uint32_t>& words);

} // namespace stillframe::glsl
