// What a reduction keeps true, and how that is tried on a file. One thread at a time.
#pragma once

#include "server/replay/capture.h"
#include "server/replay/player_loss.h"
#include "server/reports/own_player.h"
#include "server/reports/search.h"

namespace stillframe::server::reports {

// Just one of these.
struct Keep {
    std::optional<std::pair<std::uint32_t, std::uint32_t>> pixel;
    bool crash = false;
    std::string test;
};

// What came of replaying a file in a new player.
struct Replayed {
    bool sound = true;
    std::optional<protocol::Image> picture;
    std::optional<replay::PlayerLoss::Facts> loss;
    std::string failure; // why there is neither
};

class Goal {
public:
    virtual ~Goal() = default;

    // Takes what is to be kept from a replay of the original. Throws if there is no such thing.
    virtual void learn(const Replayed& original) = 0;
    // After that. It follows "kept:"
    virtual std::string text() const = 0;
    virtual Leads leads() = 0;
    // `lastDraw` is the number that the leads' has in this file.
    virtual bool holds(const std::filesystem::path& file, const Replayed& replayed,
                       std::uint32_t lastDraw) = 0;
    // Whether that looks at the file, which must then have its picture.
    virtual bool readsFile() const { return false; }
    // Of the last time that it did not hold.
    virtual std::string whyNot() const = 0;
};

// `frame` is its number in the program.
std::unique_ptr<Goal> makeGoal(const Keep& keep, Runtime& runtime, replay::Capture& original,
                               std::uint64_t frame, Caller& caller);

} // namespace stillframe::server::reports
