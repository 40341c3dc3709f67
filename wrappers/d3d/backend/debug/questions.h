// Why a picture is wrong.
#pragma once

#include "protocol/link/debugging_messages.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

protocol::Image overlayPicture(Replayer& replayer, const protocol::GetOverlay& request);
protocol::PixelHistory pixelHistory(Replayer& replayer, const protocol::GetPixelHistory& request);
std::vector<protocol::Finding> advise(Replayer& replayer);
std::vector<protocol::CallNote> listMessages(const CaptureFile& file);

void setExperiments(Replayer& replayer, const std::vector<protocol::Experiment>& experiments);
// Throws BadRequest if it could not be set.
void checkExperiment(Replayer& replayer, const protocol::Experiment& experiment);

} // namespace stillframe::d3d
