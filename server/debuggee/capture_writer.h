// A capture on its way into a file: one take, and the checkpoints that are recorded beside it. Of
// those, only the blocks that the file does not hold yet are stored. One thread at a time. Throws
// ContainerError.
#pragma once

#include "server/debuggee/block_queue.h"
#include "server/debuggee/frame_page.h"

namespace stillframe::server::debuggee {

class CaptureWriter {
public:
    CaptureWriter(std::filesystem::path path, bool scratch, bool takesCheckpoints = false);

    const std::filesystem::path& path() const { return m_path; }

    void add(const Block& block);
    void add(const protocol::FrameRecord& record);
    void add(const UnfinishedFrame& frame);

    // True once, when it is time for the next.
    bool wantsCheckpoint();
    void beginCheckpoint(std::uint32_t take);
    bool isCheckpoint(std::uint32_t take) const { return m_open && m_open->take == take; }
    void addToCheckpoint(const Block& block);
    void addToCheckpoint(const protocol::FrameRecord& record);

    // Waits until all is written.
    protocol::ContainerWriter& drain();

private:
    struct OwnFrame {
        protocol::FrameRecord record;
        std::size_t blocksUpToIt = 0;
    };
    struct OpenCheckpoint {
        std::uint32_t take = 0;
        protocol::Checkpoint listed;
        std::size_t wholeBlocks = 0; // those up to its last frame's end
        std::uint64_t newBytes = 0;
    };

    std::uint32_t store(Block block, protocol::BlockType type);
    void closeCheckpoint();

    std::filesystem::path m_path;
    BlockQueue m_queue;
    bool m_takesCheckpoints;
    std::uint32_t m_stored = 0;
    std::map<protocol::ContentKey, std::uint32_t> m_indexOf;
    std::vector<protocol::Checkpoint::Block> m_ownBlocks;
    std::vector<OwnFrame> m_frames;
    std::optional<OpenCheckpoint> m_open;
    std::vector<protocol::Checkpoint> m_checkpoints;
    // Since the last checkpoint began.
    std::uint64_t m_ownBytes = 0;
    std::uint64_t m_nanoseconds = 0;
    bool m_asked = false;
};

} // namespace stillframe::server::debuggee
