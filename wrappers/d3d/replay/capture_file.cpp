#include "wrappers/d3d/replay/capture_file.h"

#include "player/player_loop.h"
#include "protocol/link/server_socket.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::BlockType;

player::DrawKind kindOfDraw(const Method& method) {
    switch (method.action) {
    case Action::Draw:
        return player::DrawKind::Geometry;
    case Action::Dispatch:
        return player::DrawKind::Dispatch;
    case Action::Clear:
        return player::DrawKind::Clear;
    default:
        return player::DrawKind::Blit;
    }
}

void forEachRef(const Call& call, bool outputs, const std::function<void(Ref)>& visit) {
    for (std::size_t at = 1; at < call.arguments.size(); ++at) {
        const Parameter& parameter = call.method->parameters[at - 1];
        if (types()[parameter.type].kind != Kind::Object ||
            (parameter.pass == Pass::Out) != outputs)
            continue;
        if (parameter.pass == Pass::Value)
            visit(Ref(call.arguments[at]));
        else
            for (const Word item : call.items<Word>(at))
                visit(Ref(item));
    }
}

} // namespace

std::uint32_t typeOfBlock(const Bytes& block) {
    std::uint32_t type = 0;
    std::memcpy(&type, block.data(), sizeof type);
    return type;
}

ByteView bodyOfBlock(const Bytes& block) {
    return ByteView(block).subspan(sizeof(std::uint32_t));
}

// Methods are stored by name, so that their numbers may change between releases.
std::vector<const Method*> methodTableOf(const StoredBlocks& blocks) {
    std::map<std::string_view, const Method*> known;
    for (const Method& method : methods())
        known[method.name] = &method;
    std::vector<const Method*> table;
    for (const Bytes& block : blocks)
        if (Block(typeOfBlock(block)) == Block::Names)
            for (const auto& name : protocol::decode<std::vector<std::string>>(bodyOfBlock(block)))
                table.push_back(known.contains(name) ? known[name] : nullptr);
    return table;
}

StoredBlocks receiveBlocks() {
    StoredBlocks blocks;
    const protocol::Channel bridge(protocol::socketOfPlayer());
    for (std::optional<protocol::Message> message;
         (message = bridge.receive()) && message->type == protocol::MessageType::CaptureBlock;)
        blocks.push_back(std::move(message->payload));
    return blocks;
}

CaptureFile::CaptureFile(StoredBlocks blocks) {
    const std::vector<const Method*> table = methodTableOf(blocks);
    const std::map<Block, std::vector<Call>*> lists{{Block::Objects, &objects},
                                                    {Block::Contents, &contents},
                                                    {Block::State, &state},
                                                    {Block::Frame, &frame}};
    std::vector<std::size_t> ends;
    for (Bytes& block : blocks) {
        player::reportActivity("reading the capture");
        const std::uint32_t type = typeOfBlock(block);
        const ByteView body = bodyOfBlock(block);
        if (BlockType(type) == BlockType::Info) {
            info = protocol::decodeCaptureInfo(body);
        } else if (BlockType(type) == BlockType::Frame) {
            records.push_back(protocol::decode<protocol::FrameRecord>(body));
        } else if (BlockType(type) == BlockType::Presented) {
            pictures.push_back(protocol::decode<protocol::Image>(body));
        } else if (Block(type) == Block::Picture || Block(type) == Block::FrameEnd) {
            pictureSources.push_back(protocol::decode<PictureSource>(body));
            if (Block(type) == Block::FrameEnd)
                ends.push_back(frame.size());
        } else if (lists.contains(Block(type))) {
            decodeCalls(body, table, *lists.at(Block(type)));
        }
        block = Bytes();
    }
    if (!std::ranges::all_of(pictures, &protocol::Image::consistent))
        throw protocol::WireError("its picture has the wrong size");
    records = protocol::checkedRecords(std::move(records), info, pictures.size());
    ends.resize(std::min(ends.size(), records.size() - (records.back().whole() ? 0 : 1)));
    if (ends.size() == records.size())
        frame.erase(frame.begin() + std::ptrdiff_t(ends.back()), frame.end());
    // An unfinished frame most likely draws where the one before did.
    pictureSources.resize(records.size(),
                          pictureSources.empty() ? PictureSource() : pictureSources.back());
    draws = {{player::Draw()}, frame.size()};
    for (std::size_t at = 0; at < frame.size(); ++at)
        if (const Method& method = *frame[at].method; method.isDraw() && !frame[at].has(Skipped))
            draws.all.push_back({at, at + 1, 0, kindOfDraw(method), method.shortName()});
    draws.cutIntoFrames(records, ends);
}

const Call& CaptureFile::draw(std::uint32_t number) const {
    if (number == 0)
        throw player::BadRequest("draw 0 is the frame's start. Give a number from 1.");
    return frame[draws[number].begin];
}

bool isRun(const Call& call) {
    return call.method->replayed() && !call.has(Skipped) && !call.has(Summarised) &&
           !failed(*call.method, call.header.result);
}

void forEachInput(const Call& call, const std::function<void(Ref)>& visit) {
    visit(Ref(call.arguments[0]));
    forEachRef(call, false, visit);
}

Ref outputOf(const Call& call) {
    Ref made = 0;
    forEachRef(call, true, [&](Ref ref) { made = ref; });
    return made;
}

} // namespace stillframe::d3d
