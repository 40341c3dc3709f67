// What people read of journals. One thread.
#pragma once

#include "server/opencl/journal/reader.h"

namespace stillframe::server::journal {

// Part of a long list, counting from 0.
struct Page {
    std::uint64_t first = 0;
    std::uint64_t count = UINT64_MAX;
    bool holds(std::uint64_t position) const {
        return position >= first && position - first < count;
    }
};

// A line for each call, and a comment for each gap. `wording` is callLog or timingLog.
void writeCalls(const Journal& journal, Page page, std::string (*wording)(const protocol::Trace&),
                const Sink& sink);

// The host's calls and the devices' commands, in the Chrome trace format. With `last`, only so
// many commands, and the calls since the first of them.
void writeTimeline(const JournalList& journals, std::optional<std::uint64_t> last,
                   const Sink& sink);

// A table by kernel and by kind of transfer.
std::string summaryText(const JournalList& journals, std::size_t top);

struct Ending {
    bool exited = false;
    std::string lastCall;
    std::vector<std::string> remarks; // failed calls and builds, leaks and gaps
};

Ending endingOf(const Journal& journal);

} // namespace stillframe::server::journal
