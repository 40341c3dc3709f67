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

CaptureFile::CaptureFile(const std::filesystem::path& path)
    : m_reader(path), m_info(m_reader.info()),
      m_layout(protocol::decode<CaptureLayout>(readOnly(Block::layout))),
      m_objectBlocks(blocksOf(Block::objects)) {
    for (const auto& name :
         protocol::decode<std::vector<std::string>>(readOnly(Block::commandNames)))
        m_ids.push_back(findCommand(name).value_or(Id::Count));
    for (const std::size_t block : blocksOf(Block::frame)) {
        player::reportActivity("reading the capture");
        for (const Call call : CallRange(m_frame.emplace_back(readCalls(block))))
            m_calls.push_back(call);
    }
    // A window is read only when the frame first uses it, but has held the same from the start.
    std::vector<Call> paints;
    for (const std::size_t block : blocksOf(Block::windows))
        for (const Call call : CallRange(m_frame.emplace_back(readCalls(block))))
            paints.push_back(call);
    if (const auto first = std::ranges::find(m_calls, Id::sfUseContext, &Call::id);
        first != m_calls.end())
        m_calls.insert(first + 1, paints.begin(), paints.end());
    findDraws();
}

std::vector<WrittenObject> CaptureFile::written() const {
    const std::vector<std::size_t> blocks = blocksOf(Block::written);
    return blocks.empty()
               ? std::vector<WrittenObject>()
               : protocol::decode<std::vector<WrittenObject>>(m_reader.readBlock(blocks[0]));
}

std::vector<std::size_t> CaptureFile::blocksOf(protocol::BlockType type) const {
    std::vector<std::size_t> blocks;
    for (std::size_t block = 0; block < m_reader.blockCount(); ++block)
        if (m_reader.blockType(block) == type)
            blocks.push_back(block);
    return blocks;
}

Bytes CaptureFile::readOnly(protocol::BlockType type) const {
    const std::vector<std::size_t> blocks = blocksOf(type);
    if (blocks.size() != 1)
        throw protocol::WireError("a part that every OpenGL capture has is missing");
    return m_reader.readBlock(blocks[0]);
}

Bytes CaptureFile::readCalls(std::size_t block) const {
    Bytes bytes = m_reader.readBlock(block);
    adoptCalls(bytes, m_ids);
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
