// Turns an image's bytes into the values that a kernel would read. Any thread.
#pragma once

#include "protocol/data/image.h"
#include "wrappers/cl/protocol/dispatch.h"

namespace stillframe::cl {

// One layer. Throws std::invalid_argument for a format that it does not know.
protocol::Image decodePixels(const ImageShape& shape, protocol::ByteView bytes);

} // namespace stillframe::cl
