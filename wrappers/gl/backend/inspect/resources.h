// The frame's resources: what each one is, and which draws use it. The player's thread.
#pragma once

#include "protocol/link/inspection_messages.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

struct Binding;

// At the draw's start: each object that it reads or writes, in its display lists too.
void forEachBinding(Replayer& replayer, std::uint32_t draw,
                    const std::function<void(const ObjectKey&, const Binding&)>& visit);

// As it is now, without its uses.
protocol::Resource describeResource(Replayer& replayer, const ObjectKey& key);

std::vector<protocol::Resource> listResources(Replayer& replayer,
                                              const protocol::GetResources& request);

protocol::BufferData readBufferData(Replayer& replayer, const protocol::GetBufferData& request);

} // namespace stillframe::gl
