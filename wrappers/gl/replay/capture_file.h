// An OpenGL capture, opened: the frame's calls in memory, and the objects read when asked for. The
// player's thread.
#pragma once

#include "protocol/file/container.h"
#include "wrappers/gl/calls/call_text.h"
#include "wrappers/gl/calls/capture_layout.h"

namespace stillframe::gl {

// Positions among the frame's calls.
struct DrawSpan {
    std::size_t begin = 0;
    std::size_t end = 0; // one past its last call
    std::uint32_t context = 0;
};

class CaptureFile {
public:
    explicit CaptureFile(const std::filesystem::path& path);

    const protocol::CaptureInfo& info() const { return m_info; }
    const CaptureLayout& layout() const { return m_layout; }
    std::optional<protocol::Image> presented() const { return m_reader.presentedImage(); }

    std::vector<WrittenObject> written() const;
    const std::vector<Call>& calls() const { return m_calls; }
    std::vector<CallTime> times() const;
    std::uint32_t drawCount() const { return m_draws.size() - 1; }
    // From 1; draw 0 is the empty span at the frame's start. Refuses a number past the last.
    const DrawSpan& draw(std::uint32_t number) const;

    // The draw that a call is part of or leads up to; after the last draw, that one.
    std::uint32_t drawAt(std::size_t position) const;

    const std::vector<std::size_t>& objectBlocks() const { return m_objectBlocks; }
    Bytes readCalls(std::size_t block) const; // on any thread

private:
    std::vector<std::size_t> blocksOf(protocol::BlockType type) const;
    Bytes readOnly(protocol::BlockType type) const;
    void findDraws();

    protocol::ContainerReader m_reader;
    protocol::CaptureInfo m_info;
    CaptureLayout m_layout;
    std::vector<Id> m_ids;
    std::vector<std::size_t> m_objectBlocks;
    std::vector<Bytes> m_frame;
    std::vector<Call> m_calls;
    std::vector<DrawSpan> m_draws;
};

} // namespace stillframe::gl
