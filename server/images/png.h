// Writes PNG files quickly, since a user waits for one at each step. Any thread.
#pragma once

#include "protocol/data/image.h"

namespace stillframe::server {

// Of an image with eight bits a channel.
protocol::Bytes toPng(const protocol::Image& image, bool keepAlpha);

} // namespace stillframe::server
