// What a draw's shaders reach through their descriptors, and what it does to its targets. The
// player's thread.
#pragma once

#include "wrappers/vk/backend/view.h"
#include "wrappers/vk/state/blocks.h"

namespace stillframe::vk {

struct BoundDescriptor {
    StageId stage{};
    std::string slot;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;
    Descriptor held;
    bool reads = true;
    bool writes = false;
    bool isBlock = false;
};

// With `exactly`, a draw that picks from an array of descriptors is run, to see which it picks. It
// says so in `notes`.
std::vector<BoundDescriptor> descriptorsInUse(View& view, bool exactly,
                                              std::vector<std::string>* notes = nullptr);

struct Access {
    bool reads = false;
    bool writes = false;
};

Access accessTo(View& view, const TargetImage& target);
// Those of the vertices, the indices and indirect arguments.
std::vector<std::pair<std::string, BufferRange>> inputBuffersOf(View& view);
// With the targets that it neither reads nor writes, and the blocks that have no buffer.
std::vector<player::Binding> bindingsOf(View& view, bool exactly);

struct BlockValues {
    std::string name;
    DataBlock::Kind kind{};
    Key buffer; // if it is reached by its address
    std::vector<protocol::ShaderVariable> values;
};

// With those that their addresses lead to.
std::vector<BlockValues> readBlocks(View& view, StageId stage,
                                    const std::vector<BoundDescriptor>& inUse);

} // namespace stillframe::vk
