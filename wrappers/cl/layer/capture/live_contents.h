// What the running program's buffers and images hold, read through a queue of our own. The link's
// thread. A wrong name or place throws std::invalid_argument.
#pragma once

#include "protocol/link/inspection_messages.h"

namespace stillframe::cl {

protocol::BufferData readLiveBytes(const protocol::GetBufferData& request);
protocol::Texels readLiveImage(const protocol::GetTexels& request);

} // namespace stillframe::cl
