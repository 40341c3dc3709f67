// The frame as lists, read from the capture alone: no driver is needed. The player's thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "wrappers/gl/replay/capture_file.h"

namespace stillframe::gl {

std::vector<protocol::Event> listEvents(const CaptureFile& file);
protocol::Trace listCalls(const CaptureFile& file);

} // namespace stillframe::gl
