#include "server/debuggee/capture_writer.h"

#include <algorithm>
#include <utility>

namespace stillframe::server::debuggee {

using protocol::BlockType;
using protocol::Checkpoint;
using protocol::FrameRecord;

CaptureWriter::CaptureWriter(std::filesystem::path path, bool scratch, bool takesCheckpoints)
    : m_path(std::move(path)), m_queue(m_path, scratch), m_takesCheckpoints(takesCheckpoints) {}

std::uint32_t CaptureWriter::store(Block block, BlockType type) {
    block.type = type;
    m_queue.push(std::move(block));
    return m_stored++;
}

void CaptureWriter::add(const Block& block) {
    const std::uint32_t index = store(block, block.type);
    if (!m_takesCheckpoints)
        return;
    m_indexOf.try_emplace(protocol::contentKeyOf(block.bytes), index);
    m_ownBlocks.push_back({block.type, index});
    m_ownBytes += block.bytes.size();
}

void CaptureWriter::add(const FrameRecord& record) {
    add(Block::of(BlockType::Frame, protocol::encode(record)));
    m_frames.push_back({record, m_ownBlocks.size()});
    m_nanoseconds += record.nanoseconds.value_or(0);
}

void CaptureWriter::add(const UnfinishedFrame& frame) {
    for (const Block& block : frame.blocks)
        add(block);
    add(frame.record);
}

// A player takes several times as long to load a snapshot as the wrapper took to make it, so the
// frames that it then runs through add little. And checkpoints never take most of the file.
bool CaptureWriter::wantsCheckpoint() {
    constexpr std::uint64_t leastNanoseconds = 250'000'000;
    if (!m_takesCheckpoints || m_frames.empty() ||
        m_nanoseconds < std::max(leastNanoseconds, 2 * m_frames.front().record.ownNanoseconds) ||
        (m_open && 2 * m_ownBytes < m_open->newBytes))
        return false;
    return !std::exchange(m_asked, true);
}

void CaptureWriter::beginCheckpoint(std::uint32_t take) {
    closeCheckpoint();
    m_open = {take};
    m_ownBytes = m_nanoseconds = 0;
    m_asked = false;
}

void CaptureWriter::addToCheckpoint(const Block& block) {
    if (!m_open)
        return;
    const auto [entry, isNew] = m_indexOf.try_emplace(protocol::contentKeyOf(block.bytes));
    if (isNew) {
        entry->second = store(block, BlockType::Spare);
        m_open->newBytes += block.bytes.size();
    }
    m_open->listed.blocks.push_back({block.type, entry->second});
}

// Where two takes name resources or count draws differently, one cannot stand in for the other.
void CaptureWriter::addToCheckpoint(const FrameRecord& record) {
    if (!m_open)
        return;
    const FrameRecord own = m_frames.empty() ? FrameRecord() : m_frames.back().record;
    Checkpoint& listed = m_open->listed;
    if (std::tie(own.number, own.draws, own.naming) !=
            std::tie(record.number, record.draws, record.naming) ||
        (listed.lastFrame != 0 && record.number != listed.lastFrame + 1)) {
        closeCheckpoint();
        m_asked = true;
        return;
    }
    addToCheckpoint(Block::of(BlockType::Frame, protocol::encode(record)));
    listed.firstFrame = listed.lastFrame == 0 ? record.number : listed.firstFrame;
    listed.lastFrame = record.number;
    m_open->wholeBlocks = listed.blocks.size();
}

void CaptureWriter::closeCheckpoint() {
    std::optional<OpenCheckpoint> open = std::exchange(m_open, {});
    if (!open || open->wholeBlocks == 0)
        return;
    // The frames before the first need none, but their player need not load the rest.
    const auto firstOfIt = std::ranges::find(m_frames, open->listed.firstFrame,
                                             [](const OwnFrame& one) { return one.record.number; });
    if (m_checkpoints.empty() && firstOfIt != m_frames.begin()) {
        const OwnFrame& last = *std::prev(firstOfIt);
        m_checkpoints.push_back(
            {m_frames.front().record.number,
             last.record.number,
             {m_ownBlocks.begin(), m_ownBlocks.begin() + std::ptrdiff_t(last.blocksUpToIt)}});
    }
    open->listed.blocks.resize(open->wholeBlocks);
    m_checkpoints.push_back(std::move(open->listed));
}

protocol::ContainerWriter& CaptureWriter::drain() {
    closeCheckpoint();
    for (const Checkpoint& checkpoint : std::exchange(m_checkpoints, {}))
        store(Block::of(BlockType::Checkpoint, protocol::encode(checkpoint)),
              BlockType::Checkpoint);
    return m_queue.drain();
}

} // namespace stillframe::server::debuggee
