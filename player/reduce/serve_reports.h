// Answers the requests of `reduce` and `export`, for any API. The player's thread.
#pragma once

#include "player/backend.h"
#include "player/reduce/draft.h"

namespace stillframe::player {

struct Exported {
    std::vector<Parcel> files;
    std::vector<std::string> omissions;
};

// A frame is given by its number in the program, and with 0 as the last.
struct Reporting {
    std::function<Backend&()> backend;
    std::function<std::unique_ptr<Draft>(std::uint64_t frame)> draft;
    // Empty if the API has no export.
    std::function<Exported(std::uint64_t frame)> exported;
    // Replays up to that position, or to just before a call that is not sound. Empty if a cut can
    // make none that harms.
    std::function<bool(std::size_t end, protocol::Soundness)> isSound;
};

void serveReports(PlayerLoop& loop, const Reporting& api);

} // namespace stillframe::player
