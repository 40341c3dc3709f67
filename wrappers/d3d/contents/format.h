// The formats of DXGI and Direct3D 9, worked out from their names. Constant; any thread.
#pragma once

#include "protocol/data/image_decoding.h"

namespace stillframe::d3d {

using base::Channel;
using base::Encoding;
using base::Extent;
using base::Format;

const Format& dxgiFormat(std::uint32_t value);
const Format& nineFormat(std::uint32_t value);
// Direct3D 9 does not know ATI1 and ATI2, and reports a pitch as for a byte to each pixel.
bool hasFalsePitch(const Format& format);
bool isSrgb(const Format& format);
// Of a buffer.
const Format& byteFormat();

} // namespace stillframe::d3d
