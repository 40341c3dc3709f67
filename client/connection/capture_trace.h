// Fetches a capture's calls, which takes two requests. UI thread.
#pragma once

#include "client/connection/request_lane.h"
#include "client/connection/trace_replies.h"

namespace stillframe::client::connection {

// `draws` must last until `done`, or until the lane is cancelled.
void fetchCaptureTrace(RequestLane& lane, const QString& root, const QString& activity,
                       const std::vector<protocol::Event>& draws,
                       const std::function<void(Trace)>& done, const RequestLane::Failed& failed);

} // namespace stillframe::client::connection
