// All that a draw writes, image by image and stretch by stretch. The player's thread.
#pragma once

#include "protocol/link/diff_messages.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

std::vector<protocol::Output> listOutputs(Replayer& replayer, const protocol::ListOutputs& request);
protocol::OutputContents readOutput(Replayer& replayer, const protocol::ReadOutput& request);
void replaceOutput(Replayer& replayer, const protocol::ReplaceOutput& request);

} // namespace stillframe::gl
