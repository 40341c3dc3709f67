// Passes, and the resources that flow between them. Any thread.
#pragma once

#include "client/models/resource_index.h"
#include "protocol/data/outline.h"

namespace stillframe::client::models {

struct FrameGraph {
    struct Box {
        protocol::Pass pass;
        std::vector<std::string> outputs; // ids
        int column = 0;                   // to the right of all that it reads from
    };
    struct Flow {
        std::size_t from = 0;
        std::size_t output = 0; // of that box
        std::size_t to = 0;

        auto operator<=>(const Flow&) const = default;
    };

    std::vector<Box> boxes;
    std::vector<Flow> flows;
};

// The passes are in the frame's order.
FrameGraph graphOf(std::span<const protocol::Pass> passes, const ResourceIndex& resources);

} // namespace stillframe::client::models
