// What follows from a capture's calls with no driver: its draws and passes, and what becomes of
// each resource. Making one checks every call that a replay would run. Plain values.
#pragma once

#include "player/backend.h"
#include "wrappers/vk/replay/capture_file.h"
#include "wrappers/vk/replay/tables.h"

namespace stillframe::vk {

// One layer of one mip. Its key has no number if there is none.
struct ImagePlace {
    Key image;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
};

struct Survey {
    explicit Survey(const CaptureFile& file);

    struct DrawPlace {
        std::optional<std::size_t> pass;
        std::uint32_t subpass = 0;
        std::uint64_t pipeline = 0;
        std::size_t commandsBegin = 0; // where its primary command buffer does
        std::size_t passBegin = 0;
        std::optional<std::size_t> condition; // where conditional rendering has begun
        bool feedsBack = false;               // transform feedback is running
        bool inQuery = false;
    };
    // Of a call that sets state. A later one with the same slot takes its place wholly.
    struct State {
        std::uint64_t slot = 0;
        std::optional<std::uint32_t> bindPoint;
    };
    struct Fate {
        std::optional<std::size_t> firstLoad;
        bool changes = false;
        bool gpuWrites = false;
        bool isRead = false;       // by anything in the capture
        bool startIsRead = false;  // before anything wrote it
        bool whole = false;        // its first load gives all of it
        bool overlaps = false;     // in memory, with another
        bool sharesMemory = false; // in the replay too
        std::string whyUnknown;    // at the start
        std::size_t knownFrom = SIZE_MAX;

        // The others must be loaded just where they were read.
        bool loadsAtStart() const { return !sharesMemory; }
    };
    // An attachment whose pass neither loads nor clears it, or loads what was not kept.
    struct Undefined {
        std::size_t position = 0; // where the pass begins
        std::uint64_t view = 0;
        VkImageAspectFlags aspects = 0;
    };
    struct Check {
        std::size_t position = 0;
        args::SfDigest digest{};
    };

    player::DrawList draws;
    std::vector<DrawPlace> places; // by draw
    std::vector<Pass> passes;
    std::vector<std::size_t> submits;             // where each begins
    std::vector<State> states;                    // by position
    std::map<std::size_t, std::size_t> passAt;    // by the position that begins it
    std::map<std::size_t, std::size_t> resultsOf; // from a copy of query results, to what it wrote
    std::map<Key, Fate> resources;
    std::vector<Check> checks;
    std::vector<Undefined> undefined;
    std::vector<std::size_t> transfers; // copies to images, and the ends of passes that resolve
    std::vector<ImagePlace> pictures;   // by frame
    std::vector<player::MissingRead> missingReads;
    std::vector<std::string> doubts;
    Tables tables;
};

} // namespace stillframe::vk
