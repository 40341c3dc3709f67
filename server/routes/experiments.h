// How a reply says that it is not of the frame as the program made it. Any thread.
#pragma once

#include "protocol/forms/xml_forms.h"
#include "server/replay/capture.h"

namespace stillframe::server::routes {

inline std::uint32_t countExperiments(replay::Capture& capture) {
    return capture.experiments()->inEffect.size();
}

// Adds nothing if there are none.
inline void mentionExperiments(protocol::Element xml, std::uint32_t count) {
    describeExperimentCount(xml, count);
}

} // namespace stillframe::server::routes
