// Writes what a cut leaves of a draft.
#include "player/reduce/stripping.h"
#include "wrappers/vk/reduce/draft.h"
#include "wrappers/vk/replay/adaptation.h"

namespace stillframe::vk {
namespace {

using player::Selection;
using player::StepId;

class Stripping : public Translator {
public:
    explicit Stripping(Arena& arena) : m_arena(arena) {}

    bool keeps(const Type& chained) override {
        return chained.tag != VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT;
    }

    void decoded(const Type& type, void* structure) override {
        if (type.name == std::string_view("VkApplicationInfo"))
            static_cast<VkApplicationInfo*>(structure)->pApplicationName = nullptr;
        const std::span<const std::uint32_t> words = shaderIn(type, structure);
        if (words.empty())
            return;
        const Bytes code = player::spirvWithoutDebugging(
            {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()});
        const void* copy = m_arena.copyOf(code.data(), code.size());
        // Both structures that hold one call them so.
        for (const Member& member : type.members) {
            auto* place = static_cast<std::uint8_t*>(structure) + member.offset;
            if (const std::size_t size = code.size(); member.name == std::string_view("codeSize"))
                std::memcpy(place, &size, sizeof size);
            else if (member.name == std::string_view("pCode"))
                std::memcpy(place, &copy, sizeof copy);
        }
    }

private:
    Arena& m_arena;
};

class CutWriter {
public:
    CutWriter(const Draft& draft, const Selection& selection)
        : m_draft(draft), m_selection(selection) {}

    std::vector<player::Parcel> run() {
        std::vector<Definition> definitions;
        for (const auto& [key, step] : m_draft.objects())
            if (m_selection.keeps(step))
                definitions.push_back(rewritten(m_draft.file().catalog()[key]));
        m_blocks.addBlock(Block::definitions, protocol::encode(definitions));
        for (std::size_t at = 0; at < m_draft.stepsOfCalls().size(); ++at)
            if (const StepId step = m_draft.stepsOfCalls()[at];
                step != player::noStep && m_selection.keeps(step))
                writeCallAt(at, step);
        return m_blocks.finish(Block::names);
    }

private:
    Bytes stored(Entry entry, const void* arguments) {
        Output out;
        writeCall(out, entry, arguments);
        out.putAt(0, m_blocks.numberOf(commands[entry].name));
        return out.copy();
    }

    Definition rewritten(Definition definition) {
        if (m_selection.strips())
            definition.label.clear();
        if (definition.call.empty())
            return definition;
        const StoredCall call = ownCall(definition.call);
        if (m_selection.strips()) {
            Arena arena;
            Stripping stripping(arena);
            definition.call = stored(call.entry, call.decode(arena, stripping));
        } else {
            const Entry number = m_blocks.numberOf(call.command().name);
            std::memcpy(definition.call.data(), &number, sizeof number);
        }
        return definition;
    }

    void writeContents(std::size_t position, args::SfLoad& call) {
        call.firstBlock = m_contentBlocks;
        const Key key = resourceOf(call);
        for (const Draft::Load& load : m_draft.loadsAt(position)) {
            Contents contents = load.contents;
            StepId step = load.firstStep;
            if (key.kind == VK_OBJECT_TYPE_BUFFER)
                m_selection.flatten(step, contents.bytes);
            else
                for (const Piece& piece : contents.pieces)
                    m_selection.flatten(
                        step++, std::span(contents.bytes)
                                    .subspan(piece.offset,
                                             bytesOf(ImageForm(m_draft.file().catalog().image(key)),
                                                     piece)));
            m_blocks.addBlock(Block::contents, protocol::encode(contents));
            ++m_contentBlocks;
        }
    }

    static void narrow(const StoredCall& call, void* arguments, const protocol::Narrowing& to) {
        const auto change = [&](auto& draw, std::uint32_t& first, std::uint32_t& count) {
            first += to.elements.begin;
            count = to.elements.size();
            draw.firstInstance += to.instances.begin;
            draw.instanceCount = to.instances.size();
        };
        if (auto* draw = static_cast<args::CmdDraw*>(arguments); call.is(args::CmdDraw::entry))
            change(*draw, draw->firstVertex, draw->vertexCount);
        if (auto* draw = static_cast<args::CmdDrawIndexed*>(arguments);
            call.is(args::CmdDrawIndexed::entry))
            change(*draw, draw->firstIndex, draw->indexCount);
    }

    void writeCallAt(std::size_t position, StepId step) {
        const StoredCall& call = m_draft.file().calls()[position];
        const Command& command = call.command();
        if (m_selection.strips() &&
            (command.has(Trait::Labels) || call.is(args::SfCallStack::entry) ||
             call.is(args::SfDoubt::entry)))
            return;
        Arena arena;
        Translator asStored;
        void* arguments = call.decode(arena, asStored);
        if (!m_draft.trimBarrier(command, arguments, m_selection))
            return;
        if (const protocol::Narrowing* narrowing = m_selection.narrowing(step))
            narrow(call, arguments, *narrowing);
        if (call.is(args::SfLoad::entry)) {
            writeContents(position, *static_cast<args::SfLoad*>(arguments));
        } else if (call.is(args::SfWriteBuffer::entry)) {
            const auto& write = *static_cast<args::SfWriteBuffer*>(arguments);
            m_selection.flatten(step,
                                {static_cast<std::uint8_t*>(changeable(write.pData)), write.size});
        } else if (call.is(args::CmdCopyQueryPoolResults::entry)) {
            m_queryCopies.emplace(step, m_queryCopies.size());
        } else if (call.is(args::SfQueryResults::entry)) {
            static_cast<args::SfQueryResults*>(arguments)->copy =
                m_queryCopies.at(m_draft.list().steps[step].owner);
        }
        // A call with a time is one of the program's, and is in the log.
        Output out;
        const CallTime none;
        writeCall(out, call.entry, arguments, {}, call.time ? &none : nullptr);
        out.putAt(0, m_blocks.numberOf(command.name));
        m_blocks.addCall(Block::calls, out.bytes());
    }

    const Draft& m_draft;
    const Selection& m_selection;
    player::BlockWriter m_blocks;
    std::uint32_t m_contentBlocks = 0;
    std::map<StepId, std::uint32_t> m_queryCopies;
};

} // namespace

bool Draft::trimBarrier(const Command& command, void* arguments, const Selection& selection) const {
    bool lostAny = false;
    bool hasAny = false;
    const auto trimList = [&](std::uint32_t& count, const auto* first, auto keyOf) {
        const auto all = listOf(changeable(first), count);
        const auto end = std::remove_if(all.begin(), all.end(), [&](const auto& barrier) {
            const auto found = m_objects.find(keyOf(barrier));
            return found == m_objects.end() || !selection.keeps(found->second);
        });
        count = std::uint32_t(end - all.begin());
        lostAny |= end != all.end();
        hasAny |= count != 0;
    };
    const auto trim = [&](auto& all) {
        hasAny |= all.memoryBarrierCount != 0;
        trimList(all.bufferMemoryBarrierCount, all.pBufferMemoryBarriers,
                 [](const auto& one) { return bufferKey(one.buffer); });
        trimList(all.imageMemoryBarrierCount, all.pImageMemoryBarriers,
                 [](const auto& one) { return imageKey(one.image); });
    };
    if (command.base == args::CmdPipelineBarrier::entry) {
        trim(*static_cast<args::CmdPipelineBarrier*>(arguments));
    } else if (command.base == args::CmdWaitEvents::entry) {
        trim(*static_cast<args::CmdWaitEvents*>(arguments));
    } else if (command.base == args::CmdPipelineBarrier2::entry) {
        trim(*changeable(static_cast<args::CmdPipelineBarrier2*>(arguments)->pDependencyInfo));
    } else if (command.base == args::CmdWaitEvents2::entry) {
        const auto& wait = *static_cast<args::CmdWaitEvents2*>(arguments);
        std::ranges::for_each(listOf(changeable(wait.pDependencyInfos), wait.eventCount), trim);
    }
    return hasAny || !lostAny;
}

std::vector<player::Parcel> Draft::write(const Selection& selection) const {
    return CutWriter(*this, selection).run();
}

} // namespace stillframe::vk
