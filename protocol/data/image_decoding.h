// Stored texels to exact values. Any thread.
#pragma once

#include "base/format.h"
#include "protocol/data/inspection_data.h"

namespace stillframe::protocol {

// One slice. Throws unless the format is decodable. Captures hold hashes of what this gives.
Image decodeImage(const base::Format& format, const std::uint8_t* data, std::uint32_t width,
                  std::uint32_t height, ImageAspect aspect);

} // namespace stillframe::protocol
