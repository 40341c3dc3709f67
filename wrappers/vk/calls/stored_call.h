// The blocks of a Vulkan capture, and the calls in them (docs/capture-format-vk.md). Any thread.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/trace.h"
#include "wrappers/vk/calls/api.h"

namespace stillframe::vk {

constexpr const char* apiName = "Vulkan";

// Stored in captures: never renumber.
namespace Block {
constexpr protocol::BlockType names{256};       // of the commands, by their entries
constexpr protocol::BlockType definitions{257}; // a list of them
constexpr protocol::BlockType contents{258};    // a Contents of contents/pieces.h
constexpr protocol::BlockType calls{259};
} // namespace Block

// An object. Each kind is numbered from 1, and no number is used twice.
struct Key {
    std::uint32_t kind = 0; // a VkObjectType
    std::uint64_t number = 0;

    auto operator<=>(const Key&) const = default;
    // Such as buffer:3
    std::string name() const;

    struct Hash {
        std::size_t operator()(const Key& key) const {
            return std::size_t((key.number * 0x9E3779B97F4A7C15 >> 32) + key.kind);
        }
    };
};

inline Key imageKey(VkImage image) {
    return {VK_OBJECT_TYPE_IMAGE, wordOf(image)};
}
inline Key bufferKey(VkBuffer buffer) {
    return {VK_OBJECT_TYPE_BUFFER, wordOf(buffer)};
}

// Stored in captures: never reorder. A later one of the same object takes its place.
struct Definition {
    Key key;
    std::string label;
    Bytes call; // that makes it
    std::string whyMissing;
    // Where a buffer or an image lies. Memory has a size, and the flags of its type.
    std::uint64_t memory = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t memoryFlags = 0;
    std::uint64_t address = 0;       // of a buffer or an acceleration structure, if it is known
    std::uint64_t replayAddress = 0; // the driver's opaque one, if it has given one
    Bytes groupHandles;              // of a ray tracing pipeline
};

struct CallHeader {
    Entry entry;
    std::uint16_t timed;
    std::uint32_t size; // of the arguments
};

struct CallTime {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint32_t thread = 0;
};

struct StoredCall {
    Entry entry = 0;
    std::optional<CallTime> time;
    ByteView arguments;

    const Command& command() const { return commands[entry]; }
    bool is(Entry base) const { return command().base == base; }
    void* decode(Arena& arena, Translator& translator) const {
        return protocol::calls::decodeCall(arguments, *command().type, arena, translator);
    }
    template <class Arguments>
    Arguments& as(Arena& arena) const {
        Translator asStored;
        if (!is(Arguments::entry))
            throw protocol::WireError(std::string(command().name) + " stands in a wrong place");
        return *static_cast<Arguments*>(decode(arena, asStored));
    }
};

void writeCall(Output& out, Entry entry, const void* arguments,
               const protocol::calls::Encoding& how = {}, const CallTime* time = nullptr);
template <class Arguments>
void writeCall(Output& out, const Arguments& arguments) {
    writeCall(out, Arguments::entry, &arguments);
}
// Of the call that starts there, which was written with one.
void setCallTime(Output& out, std::size_t start, const CallTime& time);

// Its entry is as it was stored. Throws WireError.
StoredCall readCall(protocol::calls::Input& in);
// For bytes that this process has written.
inline StoredCall ownCall(ByteView bytes) {
    protocol::calls::Input in(bytes);
    return readCall(in);
}

protocol::TracedCall traceOf(const StoredCall& call);
// To begin a pass counts as a clear if it may clear.
DrawKind drawKindOf(const Command& command, const void* arguments);

} // namespace stillframe::vk
