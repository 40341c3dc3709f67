// Oclgrind lets a write outside an image land in another row, and takes a function of the wrong
// type for a format that it lacks. These guards stand before its image functions. The main thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace stillframe::cl {

struct ImageFault {
    std::uint64_t image = 0; // its address
    bool outside = false;    // otherwise the function does not suit the image or the sampler
    std::string cause;       // follows the image's name
    std::string action;
};

// Once, before a kernel is made. A faulty write is then left out, and a faulty read gives zeros.
void guardImageFunctions(const std::function<void(const ImageFault&)>& report);

} // namespace stillframe::cl
