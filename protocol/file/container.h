// The .sfc file: a versioned series of compressed, checksummed blocks (docs/capture-format.md).
// Each object is used by one thread at a time.
#pragma once

#include "protocol/data/capture_info.h"
#include "protocol/data/frame_record.h"
#include "protocol/data/image.h"

#include <array>
#include <filesystem>
#include <memory>

namespace stillframe::protocol {

// Its message names the file, the cause and the remedy.
class ContainerError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Some of a capture's frames, as a capture that is made of these blocks. Stored in captures.
struct Checkpoint {
    struct Block {
        BlockType type = BlockType::End;
        std::uint32_t index = 0; // in the file

        static auto fields(auto& self) { return std::tie(self.type, self.index); }
    };

    std::uint64_t firstFrame = 0;
    std::uint64_t lastFrame = 0;
    std::vector<Block> blocks;

    static auto fields(auto& self) {
        return std::tie(self.firstFrame, self.lastFrame, self.blocks);
    }
};

// Equal only for equal bytes, unless someone has made them collide.
using ContentKey = std::array<std::uint64_t, 2>;
ContentKey contentKeyOf(ByteView bytes);

// Writes under a temporary name; only `finish` touches `path`.
class ContainerWriter {
public:
    // A `scratch` file is private, and is not flushed to the disk.
    explicit ContainerWriter(const std::filesystem::path& path, bool scratch = false);
    ~ContainerWriter();

    void append(BlockType type, ByteView bytes);
    void finish();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

// Opening checks the version and that the file is whole; reading a block checks its checksum.
class ContainerReader {
public:
    // With a `checkpoint`, which counts from 1, the blocks are those that it lists.
    explicit ContainerReader(const std::filesystem::path& path, std::size_t checkpoint = 0);
    ~ContainerReader();

    std::size_t blockCount() const;
    BlockType blockType(std::size_t index) const;
    // Reads the block as it is stored, to see that it is whole.
    void checkBlock(std::size_t index) const;
    Bytes readBlock(std::size_t index) const;

    CaptureInfo info() const;
    const std::vector<FrameRecord>& frames() const; // never none
    std::optional<Image> presentedImage(std::size_t frame = 0) const;
    std::vector<Checkpoint> checkpoints() const; // without their blocks

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace stillframe::protocol
