// A capture on its way from a wrapper into a file. Only on the thread of that wrapper's link.
#pragma once

#include "server/debuggee/block_queue.h"
#include "server/debuggee/debuggee.h"

namespace stillframe::server::debuggee {

struct Debuggee::Arrival {
    bool triggered = false;
    bool wanted = false;       // so that its failure is worth a message
    bool usable = false;       // even if no more of it comes
    unsigned plansGivenUp = 0; // when it started: one more, and nobody waits for it any longer
    std::filesystem::path path;
    std::optional<BlockQueue> writer; // empty while its blocks are thrown away
};

} // namespace stillframe::server::debuggee
