// An OpenGL capture, opened: the frame's calls in memory, and the objects read when asked for. The
// player's thread.
#pragma once

#include "player/recording.h"
#include "protocol/file/container.h"
#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/calls/capture_layout.h"
#include "wrappers/gl/replay/storage_targets.h"

namespace stillframe::gl {

using player::DrawKind;

// As far as one call tells. glBegin stands for its whole primitive.
DrawKind drawKindOf(Call call);

class CaptureFile {
public:
    explicit CaptureFile(const std::filesystem::path& path, std::size_t checkpoint = 0);

    const protocol::CaptureInfo& info() const { return m_info; }
    const CaptureLayout& layout() const { return m_layout; }
    std::optional<protocol::Image> presented(std::size_t frame) const {
        return m_reader.presentedImage(frame);
    }
    const FrameEnding& ending(std::size_t frame) const { return m_endings.at(frame); }

    const std::vector<Call>& calls() const { return m_calls; }
    std::vector<CallTime> times() const;
    // A display list counts as geometry, whatever it holds.
    const player::DrawList& draws() const { return m_draws; }
    std::uint32_t drawCount() const { return m_draws.count(); }
    const player::Draw& draw(std::uint32_t number) const { return m_draws[number]; }
    Call callOf(std::uint32_t number) const { return m_calls[draw(number).begin]; }

    const std::vector<std::size_t>& objectBlocks() const { return m_objectBlocks; }
    bool holdsOutlines(std::size_t block) const { // those come last
        return m_reader.blockType(block) == Block::outlines;
    }
    Bytes readCalls(std::size_t block) const; // on any thread

private:
    std::vector<std::size_t> blocksOf(protocol::BlockType type) const;
    Bytes readLast(protocol::BlockType type) const;
    std::vector<std::size_t> readFrames();
    FrameEnding endingWithoutBlock() const;
    void findDraws();

    protocol::ContainerReader m_reader;
    protocol::CaptureInfo m_info;
    CaptureLayout m_layout;
    std::vector<Id> m_ids;
    std::vector<std::size_t> m_objectBlocks;
    std::vector<Bytes> m_frame;
    std::vector<Call> m_calls;
    std::vector<FrameEnding> m_endings;
    player::DrawList m_draws;
    StorageTargets m_storageTargets;
};

} // namespace stillframe::gl
