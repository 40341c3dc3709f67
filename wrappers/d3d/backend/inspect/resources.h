// The frame's resources, and what they hold.
#pragma once

#include "protocol/link/inspection_messages.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

std::vector<protocol::Resource> listResources(Replayer& replayer,
                                              const protocol::GetResources& request);
protocol::Texels readTexels(Replayer& replayer, const protocol::GetTexels& request);
protocol::BufferData readBufferData(Replayer& replayer, const protocol::GetBufferData& request);

} // namespace stillframe::d3d
