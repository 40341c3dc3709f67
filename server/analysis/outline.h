// Makes a tree of a frame's markers, with passes for the draws that have none. Any thread.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/link/profile_messages.h"
#include "server/replay/capture.h"

namespace stillframe::server::analysis {

protocol::Outline makeOutline(const std::vector<protocol::Event>& events,
                              const std::vector<protocol::DrawBindings>& bindings);
protocol::Outline outlineOf(replay::Capture& capture, Caller& caller);

// The groups around a node, as in "Scene / Sky"; empty if there are none.
std::string markerPath(const protocol::Outline& outline, std::size_t node);

} // namespace stillframe::server::analysis
