// What comparing two captures asks of each one's player. Plain values.
#pragma once

#include "protocol/data/inspection_data.h"
#include "protocol/link/player_messages.h"

namespace stillframe::protocol {

// One image of a target or of a stored texture, or a stretch of a buffer.
struct Output {
    // A longer stretch is cut up, so that no message grows with a buffer.
    static constexpr std::uint64_t mostBytes = 32U << 20;

    std::string binding;    // as in Resource::bindings
    std::uint32_t part = 0; // counts the outputs of that binding
    std::string resource;
    bool written = false;              // or else it is only tested against
    std::optional<ImageAspect> aspect; // empty for a buffer
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct OutputContents {
    std::optional<std::uint64_t> hash; // empty if it cannot be read
    std::vector<Image> images;         // one for each sample
    Bytes bytes; // of a buffer; with images, whatever the player needs to put them back
};

// All that the draw may write, and the targets that it only reads.
struct ListOutputs : Request<MessageType::ListOutputs, std::vector<Output>> {
    std::uint32_t draw = 0;
    bool afresh = false; // lists nothing, but undoes every ReplaceOutput
};

struct ReadOutput : Request<MessageType::ReadOutput, OutputContents> {
    enum class When : std::uint8_t { Before, After, FrameEnd };
    std::uint32_t draw = 1;
    When when = When::Before;
    Output output;
    bool onlyHash = false;
};

// What that draw and those after it leave in the outputs that they write. It stops before one that
// has other outputs. Equal hashes mean equal contents, but equal contents may have other hashes.
struct HashOutputs : Request<MessageType::HashOutputs, std::vector<std::uint64_t>> {
    std::uint32_t draw = 1;
    std::uint32_t most = 1;
};

// Just before the draw, as far as the player can. It holds until the replay goes back.
struct ReplaceOutput : Request<MessageType::ReplaceOutput> {
    std::uint32_t draw = 1;
    Output output;
    OutputContents contents; // of an output of the same shape
};

// Appends the outputs for those bytes of a buffer.
inline void addStretches(std::vector<Output>& all, Output output, std::uint64_t begin,
                         std::uint64_t end) {
    for (output.offset = begin; output.offset < end; output.offset += output.size, ++output.part) {
        output.size = std::min(Output::mostBytes, end - output.offset);
        all.push_back(output);
    }
}

} // namespace stillframe::protocol
