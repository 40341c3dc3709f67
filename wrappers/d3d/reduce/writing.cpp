// Writes what a cut leaves of a draft. Calls are changed in their stored form.
#include "wrappers/d3d/drawing/dxbc.h"
#include "wrappers/d3d/reduce/draft.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

// Where the first inputs lie. Each of those before it must be a number, or an object.
std::size_t storedOffsetOf(const Method& method, std::size_t argument) {
    std::size_t offset = sizeof(CallHeader) + sizeof(Ref);
    for (const Parameter& parameter : method.parameters.first(argument - 1))
        offset += types()[parameter.type].kind == Kind::Object ? sizeof(Ref) : sizeof(Word);
    return offset;
}

void narrowDraw(const Call& call, const protocol::Narrowing& to, Bytes& stored) {
    const Method& method = *call.method;
    const auto put = [&](std::size_t argument, Word value) {
        if (argument != 0)
            std::memcpy(&stored[storedOffsetOf(method, argument)], &value, sizeof value);
    };
    const auto [count, start] = rangeArgumentsOf(method);
    Word number = to.elements.size();
    if (families()[method.family].isNine()) {
        const auto type = std::uint32_t(call.arguments[1]);
        const Word first = cornerCount(type, 1);
        const Word further = std::max<Word>(cornerCount(type, 2) - first, 1);
        number = number < first ? 0 : (number - first) / further + 1;
    }
    put(count, number);
    put(start, call.arguments[start] + to.elements.begin);
    put(method.find("InstanceCount"), to.instances.end);
}

// In Direct3D 9 a comment holds the constants' names, and any source.
Bytes withoutCommentTokens(ByteView code) {
    constexpr std::uint32_t comment = 0xFFFE;
    Tokens tokens(code.size() / 4);
    std::memcpy(tokens.data(), code.data(), tokens.size() * 4);
    // The compiler puts them first. Further on, a constant's value could look like one.
    while (tokens.size() > 1 && (tokens[1] & 0x8000FFFF) == comment)
        tokens.erase(tokens.begin() + 1,
                     tokens.begin() + std::min<std::size_t>(tokens.size(), 2 + (tokens[1] >> 16)));
    Bytes stripped;
    appendBytes(stripped, tokens.data(), tokens.size() * 4);
    return stripped;
}

void stripShader(const Call& call, std::size_t argument, Bytes& stored) {
    const Parameter& parameter = call.method->parameters[argument - 1];
    const std::size_t itemSize = types()[parameter.type].size;
    const ByteView code(fromWord<const std::uint8_t*>(call.arguments[argument]),
                        call.counts[argument] * itemSize);
    if (code.empty())
        return;
    const bool hasLength = parameter.length == Length::Counted;
    const Bytes stripped = hasLength ? withoutDebugChunks(code) : withoutCommentTokens(code);
    // Its count comes before it, and any length after it.
    Bytes replacement;
    appendValue(replacement, std::uint32_t(stripped.size() / itemSize));
    appendBytes(replacement, stripped.data(), stripped.size());
    if (hasLength)
        appendValue(replacement, Word(stripped.size()));
    const auto first =
        std::search(stored.begin(), stored.end(), code.begin(), code.end()) - sizeof(std::uint32_t);
    stored.insert(stored.erase(first, first + sizeof(std::uint32_t) + code.size() +
                                          (hasLength ? sizeof(Word) : 0)),
                  replacement.begin(), replacement.end());
}

} // namespace

std::vector<player::Parcel> Draft::write(const player::Selection& selection) const {
    player::BlockWriter out;
    for (const Entry& entry : m_entries) {
        if (entry.step == player::noStep || !selection.keeps(entry.step))
            continue;
        const Call& call = entry.call;
        const Action action = call.method->action;
        if (selection.strips() && (call.id() == Id::Stillframe_Label ||
                                   action == Action::MarkerBegin || action == Action::MarkerEnd))
            continue;
        Bytes stored(entry.stored.begin(), entry.stored.end());
        const CallHeader header{.method = out.numberOf(call.method->name),
                                .flags = call.header.flags,
                                .result = call.header.result};
        std::memcpy(stored.data(), &header, sizeof header);
        if (const protocol::Narrowing* narrowing = selection.narrowing(entry.step))
            narrowDraw(call, *narrowing, stored);
        if (selection.flattening(entry.step) != nullptr)
            selection.flatten(entry.step,
                              std::span(stored).subspan(storedOffsetOf(*call.method, 6) + 12,
                                                        onlyRunOf(call).size()));
        if (const std::size_t code = shaderArgumentOf(*call.method);
            code != 0 && selection.strips())
            stripShader(call, code, stored);
        out.addCall(protocol::BlockType(entry.block), stored);
    }
    if (m_picture)
        out.addBlock(protocol::BlockType(Block::FrameEnd), protocol::encode(*m_picture));
    return out.finish(protocol::BlockType(Block::Names));
}

} // namespace stillframe::d3d
