// A hash for whole images, several times as quick as base::hashOf. Any thread.
#pragma once

#include "base/bytes.h"

namespace stillframe::protocol {

base::Bytes digestOf(base::ByteView bytes, std::uint64_t before);

} // namespace stillframe::protocol
