#include "wrappers/gl/replay/capture_file.h"

#include "player/player_loop.h"

#include <algorithm>

namespace stillframe::gl {

DrawKind drawKindOf(Call call) {
    const Command& command = call.command();
    if (!command.has(Trait::Draw))
        return command.action == Action::Begin ? DrawKind::Geometry : DrawKind::None;
    switch (command.purpose) {
    case Purpose::Clear:
        return DrawKind::Clear;
    case Purpose::ClearTexture:
        return DrawKind::ClearTexture;
    case Purpose::Blit:
        return DrawKind::Blit;
    case Purpose::Dispatch:
        return DrawKind::Dispatch;
    case Purpose::Accumulate:
        return DrawKind::Accumulate;
    case Purpose::DrawPixels:
        return DrawKind::Pixels;
    default:
        return DrawKind::Geometry;
    }
}

CaptureFile::CaptureFile(const std::filesystem::path& path, std::size_t checkpoint)
    : m_reader(path, checkpoint), m_info(m_reader.info()),
      m_layout(protocol::decode<CaptureLayout>(readLast(Block::layout))),
      m_objectBlocks(blocksOf(Block::objects)) {
    std::ranges::copy(blocksOf(Block::outlines), std::back_inserter(m_objectBlocks));
    for (const auto& name :
         protocol::decode<std::vector<std::string>>(readLast(Block::commandNames)))
        m_ids.push_back(findCommand(name).value_or(Id::Count));
    std::vector<std::size_t> ends = readFrames();
    // A window is read only when a frame first uses it, but has held the same from the start.
    std::vector<Call> paints;
    for (const std::size_t block : blocksOf(Block::windows))
        for (const Call call : CallRange(m_frame.emplace_back(readCalls(block))))
            paints.push_back(call);
    if (const auto first = std::ranges::find(m_calls, Id::sfUseContext, &Call::id);
        first != m_calls.end()) {
        for (std::size_t& end : ends)
            end += std::ptrdiff_t(end) > first - m_calls.begin() ? paints.size() : 0;
        m_calls.insert(first + 1, paints.begin(), paints.end());
    }
    m_storageTargets.findIn(m_calls, m_layout);
    findDraws();
    m_draws.cutIntoFrames(m_reader.frames(), ends);
    if (m_endings.size() < m_draws.frames.size())
        m_endings.push_back(endingWithoutBlock());
}

// Returns where each whole frame ends. What follows the last frame is left out.
std::vector<std::size_t> CaptureFile::readFrames() {
    const std::vector<protocol::FrameRecord>& records = m_reader.frames();
    const std::size_t whole = records.size() - (records.back().whole() ? 0 : 1);
    std::vector<std::size_t> ends;
    for (std::size_t block = 0; block < m_reader.blockCount() && ends.size() < records.size();
         ++block) {
        player::reportActivity("reading the capture");
        if (m_reader.blockType(block) == Block::frame) {
            for (const Call call : CallRange(m_frame.emplace_back(readCalls(block))))
                m_calls.push_back(call);
        } else if (m_reader.blockType(block) == Block::frameEnd && ends.size() < whole) {
            m_endings.push_back(protocol::decode<FrameEnding>(m_reader.readBlock(block)));
            ends.push_back(m_calls.size());
        }
    }
    return ends;
}

// A frame of format 1 has it in other blocks. One that is unfinished shows what it drew to last.
FrameEnding CaptureFile::endingWithoutBlock() const {
    FrameEnding ending{m_layout.picture};
    for (const std::size_t block : blocksOf(Block::written))
        ending.written = protocol::decode<std::vector<WrittenObject>>(m_reader.readBlock(block));
    if (!m_reader.frames().back().whole())
        for (const Call call : m_calls)
            if (call.id() == Id::sfUseContext)
                ending.picture = {call.arguments().at(0), call.arguments().at(1)};
    return ending;
}

std::vector<std::size_t> CaptureFile::blocksOf(protocol::BlockType type) const {
    std::vector<std::size_t> blocks;
    for (std::size_t block = 0; block < m_reader.blockCount(); ++block)
        if (m_reader.blockType(block) == type)
            blocks.push_back(block);
    return blocks;
}

Bytes CaptureFile::readLast(protocol::BlockType type) const {
    const std::vector<std::size_t> blocks = blocksOf(type);
    if (blocks.empty())
        throw protocol::WireError("a part that every OpenGL capture has is missing");
    return m_reader.readBlock(blocks.back());
}

Bytes CaptureFile::readCalls(std::size_t block) const {
    Bytes bytes = m_reader.readBlock(block);
    adoptCalls(bytes, m_ids);
    m_storageTargets.applyTo(bytes);
    return bytes;
}

std::vector<CallTime> CaptureFile::times() const {
    std::vector<CallTime> all;
    for (const std::size_t block : blocksOf(Block::times))
        std::ranges::copy(protocol::decode<std::vector<CallTime>>(m_reader.readBlock(block)),
                          std::back_inserter(all));
    return all;
}

void CaptureFile::findDraws() {
    std::vector<player::Draw>& draws = m_draws.all;
    m_draws.calls = m_calls.size();
    std::uint32_t context = 0;
    bool open = false;
    for (std::size_t at = 0; at < m_calls.size(); ++at) {
        const Call call = m_calls[at];
        if (call.id() == Id::sfUseContext)
            context = call.arguments().at(0);
        // A call of the window system may come before any context's state.
        if (draws.empty() && context != 0 && !call.is(CallFlag::Hidden))
            draws.push_back({at, at, context});
        if (call.is(CallFlag::DrawBegin) && !draws.empty()) {
            const DrawKind kind = std::max(drawKindOf(call), DrawKind::Geometry);
            draws.push_back({at, at + 1, context, kind, call.command().name});
            open = true;
        }
        if (call.is(CallFlag::DrawEnd) && std::exchange(open, false))
            draws.back().end = at + 1;
    }
    if (draws.empty())
        draws.push_back({m_calls.size(), m_calls.size(), context});
}

} // namespace stillframe::gl
