// Writes what a cut leaves of a draft.
#include "player/reduce/stripping.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/reduce/bound_state.h"
#include "wrappers/gl/reduce/draft.h"
#include "wrappers/gl/state/vertex_arrays.h"

namespace stillframe::gl {
namespace {

using protocol::Narrowing;

// A call whose words and blocks can be changed.
struct EditedCall {
    explicit EditedCall(Call call)
        : original(call), words(call.arguments().words, call.arguments().words + call.wordCount()) {
        for (std::size_t at = 0; at < call.command().parameterCount; ++at)
            if (const std::optional<ByteView> block = call.block(at))
                blocks[at].assign(block->begin(), block->end());
    }

    void set(auto which, Word word) {
        if (const auto at = original.command().find(which))
            words[*at] = word;
    }

    CallBuffer stored() const {
        CallBuffer out;
        out.begin({original.id(), words.data()}, original.bytes()[offsetof(CallHeader, flags)],
                  original.error());
        for (const auto& [at, block] : blocks)
            out.addBlock(at, block);
        return out;
    }

    Call original;
    std::vector<Word> words;
    std::map<std::size_t, Bytes> blocks;
};

void narrow(EditedCall& draw, const Narrowing& to) {
    const Command& command = draw.original.command();
    const Arguments arguments = draw.original.arguments();
    draw.set(Role::Count, to.elements.size());
    draw.set(Role::Instances, to.instances.end);
    if (const auto first = command.find(Role::First); first && !draw.blocks.contains(*first))
        draw.words[*first] += to.elements.begin;
    const auto indices = command.find(Data::Indices);
    const std::size_t size = typeSize(arguments.get(Role::Type));
    if (!indices)
        return;
    if (!draw.blocks.contains(*indices)) {
        draw.words[*indices] += to.elements.begin * size;
        return;
    }
    Bytes& block = draw.blocks[*indices];
    block.resize(std::min<std::uint64_t>(block.size(), to.elements.end * size));
    block.erase(block.begin(), block.begin() + std::min<std::ptrdiff_t>(std::ssize(block),
                                                                        to.elements.begin * size));
}

// Makes 0 of what a client array has for vertices that the narrowed draw no longer reads.
void dropUnreadVertices(Bytes& data, const VertexArray& array, const EditedCall& draw) {
    const Command& command = draw.original.command();
    const Arguments arguments{draw.original.id(), draw.words.data()};
    const auto indices = command.find(Data::Indices);
    if (command.find(Role::Instances) || command.find(Role::Counts) ||
        (indices ? !draw.blocks.contains(*indices) : !command.find(Role::First)))
        return;
    const std::size_t indexSize = typeSize(arguments.get(Role::Type));
    Bytes left(data.size());
    for (std::size_t at = 0; at < arguments.get(Role::Count); ++at) {
        std::uint64_t vertex = arguments.get(Role::First) + at;
        if (indices && indexSize <= sizeof vertex &&
            (at + 1) * indexSize <= draw.blocks.at(*indices).size())
            std::memcpy(&(vertex = 0), &draw.blocks.at(*indices)[at * indexSize], indexSize);
        const std::uint64_t offset =
            (vertex + arguments.get<GLint>(Role::BaseVertex)) * array.step() - array.pointer;
        if (offset < data.size())
            std::copy_n(&data[offset],
                        std::min<std::uint64_t>(array.elementSize(), data.size() - offset),
                        &left[offset]);
    }
    data = std::move(left);
}

void strip(EditedCall& edited) {
    const Call call = edited.original;
    const Command& command = call.command();
    const std::optional<std::string> source = shaderSourceOf(call);
    const auto put = [&](std::size_t at, const std::string& text) {
        edited.blocks[at].assign(text.begin(), text.end());
        return text.size();
    };
    if (const auto strings = command.find(Data::Strings); strings && source) {
        put(*strings, player::glslWithoutComments(*source) + '\0');
        edited.set(Role::Count, 1);
    } else if (source) {
        edited.set("len",
                   put(command.parameterCount - 1, player::assemblyWithoutComments(*source)));
    } else if (call.id() == Id::glNamedStringARB) {
        edited.set("stringlen", put(4, player::glslWithoutComments(call.text(4))));
    } else if (command.action == Action::ShaderBinary) {
        edited.blocks[3] = player::spirvWithoutDebugging(edited.blocks[3]);
        edited.set(Role::Length, edited.blocks[3].size());
    }
}

bool isForPeople(Call call) {
    return isMarker(call) || isCommand(call, Id::glObjectLabel) || call.id() == Id::sfCallStack ||
           call.id() == Id::sfMessage;
}

// Of the calls from a glBegin to its glEnd: those vertices, and the attributes that they or later
// draws get.
std::vector<Call> narrowedPrimitive(std::span<const Draft::Entry> entries, const Narrowing& to) {
    const auto isVertex = [](const Draft::Entry& entry) {
        return entry.call.command().purpose == Purpose::SetPosition;
    };
    std::uint64_t vertex = std::ranges::count_if(entries, isVertex);
    std::vector<Call> calls;
    std::set<std::uint64_t> overwritten;
    for (std::size_t at = entries.size(); at-- > 0;) {
        const auto* entry = &entries[at];
        if (isVertex(*entry)) {
            if (--vertex < to.elements.begin || vertex >= to.elements.end)
                continue;
            overwritten.clear();
        } else if (entry->call.command().purpose >= Purpose::SetAttribute &&
                   !overwritten.insert(BoundState().slotOf(entry->call).id).second) {
            continue;
        }
        calls.push_back(entry->call);
    }
    std::ranges::reverse(calls);
    return calls;
}

class CutWriter {
public:
    explicit CutWriter(const player::Selection& selection) : m_selection(selection) {}

    void write(protocol::BlockType type, std::span<const Draft::Entry> entries) {
        m_type = type;
        for (std::size_t at = 0; at < entries.size(); ++at) {
            const Draft::Entry& entry = entries[at];
            if (entry.step == player::noStep || !m_selection.keeps(entry.step) ||
                (m_selection.strips() && isForPeople(entry.call)))
                continue;
            const Narrowing* narrowing = m_selection.narrowing(entry.step);
            if (narrowing == nullptr || entry.call.command().action != Action::Begin) {
                writeChanged(entries.subspan(at));
                continue;
            }
            const std::size_t first = at;
            while (at + 1 < entries.size() && entries[at + 1].step == entry.step)
                ++at;
            for (const Call call :
                 narrowedPrimitive(entries.subspan(first, at + 1 - first), *narrowing))
                store(call);
        }
    }

    player::BlockWriter blocks;

private:
    void store(Call call) {
        m_stored.assign(call.bytes().begin(), call.bytes().end());
        const std::uint16_t number = blocks.numberOf(call.command().name);
        std::memcpy(m_stored.data(), &number, sizeof number);
        blocks.addCall(m_type, m_stored);
    }

    // Of the first. If it is a client array, its draw follows.
    void writeChanged(std::span<const Draft::Entry> rest) {
        const Draft::Entry& entry = rest[0];
        const Narrowing* narrowing = m_selection.narrowing(entry.step);
        const protocol::Flattening* flattening = m_selection.flattening(entry.step);
        const Call call = entry.call;
        const std::optional<std::size_t> data = dataParameterOf(call);
        if (call.id() == Id::sfUseContext)
            m_arrays.clear();
        const bool strips = m_selection.strips() && call.hasBlocks() && !data;
        if (narrowing == nullptr && flattening == nullptr && entry.arrayData.empty() && !strips)
            return store(call);
        EditedCall edited(call);
        if (narrowing != nullptr)
            narrow(edited, *narrowing);
        if (strips)
            strip(edited);
        if (data && !entry.arrayData.empty())
            edited.blocks[*data].assign(entry.arrayData.begin(), entry.arrayData.end());
        const auto draw = std::ranges::find_if(
            rest, [](const Draft::Entry& one) { return one.call.id() != Id::sfVertexArray; });
        if (data && !entry.arrayData.empty() && draw != rest.end() &&
            draw->call.command().has(Trait::Arrays))
            if (const Narrowing* to = m_selection.narrowing(draw->step)) {
                EditedCall narrowed(draw->call);
                narrow(narrowed, *to);
                dropUnreadVertices(edited.blocks[*data], vertexArrayOf(call.arguments()), narrowed);
            }
        if (data && flattening != nullptr)
            m_selection.flatten(entry.step, edited.blocks[*data]);
        if (data && !entry.arrayData.empty() && m_type == Block::frame) {
            Bytes& held = m_arrays[{call.arguments().at(0), call.arguments().at(1)}];
            if (std::exchange(held, edited.blocks[*data]) == edited.blocks[*data])
                edited.blocks.erase(*data);
        }
        if (call.id() == Id::sfPaint && data && flattening != nullptr &&
            flattening->parts.empty()) {
            // One pixel stands for all, and the first paint for all samples.
            if (call.arguments().get<GLint>("sample") >= 0)
                return;
            Bytes& pixels = edited.blocks[*data];
            pixels.resize(transferOf(call.arguments().at<Aspect>(3),
                                     call.arguments().at<protocol::PixelFormat>(5))
                              .pixelSize);
            edited.set("size", pixels.size());
        }
        store(edited.stored().last());
    }

    const player::Selection& m_selection;
    protocol::BlockType m_type = Block::objects;
    Bytes m_stored;
    std::map<std::pair<GLenum, GLuint>, Bytes> m_arrays; // as the file has them so far
};

} // namespace

std::vector<player::Parcel> Draft::write(const player::Selection& selection) const {
    CutWriter writer(selection);
    CaptureLayout layout = m_file.layout();
    layout.picture = {};
    writer.blocks.addBlock(Block::layout, protocol::encode(layout));
    writer.write(Block::objects, std::span(m_entries).first(m_firstOfFrames));
    writer.write(Block::frame, std::span(m_entries).subspan(m_firstOfFrames));
    if (m_file.draws().frames[m_frame].record.whole())
        writer.blocks.addBlock(Block::frameEnd,
                               protocol::encode(FrameEnding{m_file.ending(m_frame).picture}));
    return writer.blocks.finish(Block::commandNames);
}

} // namespace stillframe::gl
