// Finds a picture that differs from both its neighbours much more than they differ from each other
// (docs/frames.md). One thread at a time.
#pragma once

#include "protocol/data/image.h"

#include <array>
#include <deque>

namespace stillframe::server::analysis {

// For the pictures of one window, in their order.
class FlickerWatch {
public:
    // Whether the picture before this one flickers.
    bool add(protocol::Image picture);

    static constexpr std::size_t tilesAcross = 16;
    // Between two pictures: in each tile, the sum of the differences of all colour channels.
    using Difference = std::array<std::int64_t, tilesAcross * tilesAcross>;

private:
    // From a picture to the one before it, and to the one before that.
    struct Steps {
        Difference one{};
        Difference two{};
    };

    // By how much a picture is further from its neighbours than motion explains.
    struct Excess {
        std::vector<std::int64_t> inParts;
        std::vector<std::int64_t> motionAround; // between the neighbours, near each part
        std::int64_t most = 0;
        std::int64_t inAllTiles = 0;
    };

    bool judge(std::int64_t least);
    bool hasUnusualPart(const Excess& excess, std::int64_t least, std::int64_t vanished) const;

    std::deque<protocol::Image> m_pictures;
    std::deque<Steps> m_steps;
    std::deque<Excess> m_usual; // of the last pictures
};

} // namespace stillframe::server::analysis
