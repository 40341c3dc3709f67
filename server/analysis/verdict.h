// Says what bounds a draw, if its trials show that beyond their noise. Any thread.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/link/profile_messages.h"

namespace stillframe::server::analysis {

protocol::Verdict judge(const protocol::Bounds& bounds);

} // namespace stillframe::server::analysis
