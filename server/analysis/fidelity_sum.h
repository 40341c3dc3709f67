// Puts the results of several fidelity checks together. Any thread.
#pragma once

#include "protocol/data/frame_data.h"

#include <span>

namespace stillframe::server::analysis {

// For another replay of the same frame.
void takeWorse(protocol::Fidelity& into, const protocol::Fidelity& other);

// Of several frames.
protocol::Fidelity sumOf(std::span<const protocol::Fidelity> frames);

} // namespace stillframe::server::analysis
