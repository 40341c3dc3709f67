#include "wrappers/d3d/reduce/draft.h"

#include "player/player_loop.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using player::noStep;
using player::StepId;
using StepKind = player::Step::Kind;

// Both versions count from points to triangle strips alike.
protocol::Topology topologyOfNumber(Word number) {
    constexpr std::array plain{protocol::anyFirstElements, protocol::pointList,
                               protocol::lineList,         protocol::lineStrip,
                               protocol::triangleList,     protocol::triangleStrip};
    return number < plain.size() ? plain[number] : protocol::anyFirstElements;
}

std::size_t firstFound(const Method& method, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names)
        if (const std::size_t at = method.find(name))
            return at;
    return 0;
}

} // namespace

ByteView onlyRunOf(const Call& write) {
    const std::span<const std::uint8_t> runs = write.items<std::uint8_t>(6);
    std::uint32_t size = 0;
    if (runs.size() > 8)
        std::memcpy(&size, &runs[4], sizeof size);
    return size != 0 && size == runs.size() - 8 ? runs.subspan(8) : ByteView();
}

std::size_t shaderArgumentOf(const Method& method) {
    if (method.action != Action::Create)
        return 0;
    const auto isCode = [](const Parameter& one) {
        return one.pass == Pass::In &&
               (one.length == Length::Tokens ||
                (one.length == Length::Counted && types()[one.type].kind == Kind::Void));
    };
    const auto found = std::ranges::find_if(method.parameters, isCode);
    return found == method.parameters.end() ? 0 : found - method.parameters.begin() + 1;
}

std::pair<std::size_t, std::size_t> rangeArgumentsOf(const Method& method) {
    return {firstFound(method, {"IndexCount", "IndexCountPerInstance", "VertexCount",
                                "VertexCountPerInstance", "PrimitiveCount", "primCount",
                                "primitive_count"}),
            firstFound(method,
                       {"StartIndexLocation", "start_idx", "StartVertexLocation", "start_vertex"})};
}

Draft::Draft(StoredBlocks blocks, std::uint64_t frame) : m_blocks(std::move(blocks)) {
    std::vector<protocol::FrameRecord> records;
    for (const Bytes& block : m_blocks)
        if (protocol::BlockType(typeOfBlock(block)) == protocol::BlockType::Frame)
            records.push_back(protocol::decode<protocol::FrameRecord>(bodyOfBlock(block)));
    const std::size_t last = records.empty() ? 0 : protocol::findFrame(records, frame).value_or(0);
    read(last + 1);
    if (!records.empty() && !records[last].whole())
        m_picture.reset();
    for (Entry& entry : m_entries) {
        m_frame +=
            entry.block == Block::FrameEnd || (entry.block == Block::Frame && m_frame == 0) ? 1 : 0;
        if (entry.block == Block::Objects)
            entry.step = addObject(entry.call);
        else if (entry.block == Block::Contents && isRun(entry.call) &&
                 entry.call.arguments.size() > 1)
            entry.step = add(entry.call, StepKind::Fixed, Ref(entry.call.arguments[1]));
        else if (entry.block != Block::FrameEnd)
            entry.step = addToFrame(entry.call);
    }
    if (m_picture && m_objects.contains(m_picture->resource))
        step(m_objects[m_picture->resource]).kind = StepKind::Fixed;
}

void Draft::read(std::size_t frames) {
    const std::vector<const Method*> table = methodTableOf(m_blocks);
    for (const Bytes& block : m_blocks) {
        player::reportActivity("reading the capture");
        const auto type = Block(typeOfBlock(block));
        if ((type == Block::Picture || type == Block::FrameEnd) && frames != 0) {
            m_picture = protocol::decode<PictureSource>(bodyOfBlock(block));
            m_written.insert(m_picture->resource);
            frames -= type == Block::FrameEnd ? 1 : 0;
            m_entries.push_back({Block::FrameEnd});
        }
        if (type < Block::Objects || type > Block::Frame || (type == Block::Frame && frames == 0))
            continue;
        for (ByteView rest = bodyOfBlock(block); !rest.empty();) {
            Entry& entry = m_entries.emplace_back(Entry{type});
            entry.stored = rest.first(decodeCall(rest, table, entry.call));
            rest = rest.subspan(entry.stored.size());
            if (entry.call.id() == Id::Stillframe_Digest)
                m_written.insert(Ref(entry.call.arguments[1]));
        }
    }
    std::ranges::stable_sort(m_entries, {},
                             [](const Entry& one) { return std::min(one.block, Block::Frame); });
}

StepId Draft::add(const Call& call, StepKind kind, Ref owner) {
    player::Step made{.kind = kind, .frame = m_frame, .pass = m_frame != 0 ? m_pass : 0};
    if (m_objects.contains(owner))
        made.owner = m_objects[owner];
    forEachInput(call, [&](Ref ref) {
        if (ref != owner && m_objects.contains(ref))
            made.needs.push_back(m_objects[ref]);
    });
    const StepId id = addStep(std::move(made));
    noteData(id, call);
    return id;
}

StepId Draft::addObject(const Call& call) {
    const Ref made = outputOf(call);
    if (made == 0) {
        const bool isLabel = call.id() == Id::Stillframe_Label;
        return add(call, StepKind::Fixed, Ref(call.arguments[isLabel ? 1 : 0]));
    }
    const StepId id = m_objects[made] =
        add(call, classOf(made) == ObjectClass::Device ? StepKind::Fixed : StepKind::Needed);
    if (const std::size_t code = shaderArgumentOf(*call.method))
        m_list.shaders.push_back({id, concat(call.method->shortName(), " of object ", made >> 4),
                                  std::uint64_t(call.counts[code]) *
                                      types()[call.method->parameters[code - 1].type].size});
    return id;
}

void Draft::noteData(StepId id, const Call& call) {
    if (call.id() != Id::Stillframe_Write)
        return;
    const auto resource = Ref(call.arguments[1]);
    const bool isBuffer = classOf(resource) == ObjectClass::Buffer;
    const ByteView run = onlyRunOf(call);
    m_list.data.push_back({.step = id,
                           .name = concat(isBuffer ? "buffer " : "texture ", resource >> 4),
                           .size = run.empty() ? call.counts[6] : run.size(),
                           .isOfTarget = !isBuffer && !run.empty() && m_written.contains(resource),
                           .staysWhole = run.empty()});
}

void Draft::noteSize(StepId id, const Call& call) {
    const Method& method = *call.method;
    const auto [count, start] = rangeArgumentsOf(method);
    if (count == 0 || method.has(Trait::FromMemory))
        return;
    const std::size_t instances = method.find("InstanceCount");
    const bool isNine = families()[method.family].isNine();
    const auto number = std::uint32_t(call.arguments[count]);
    m_list.sizes.push_back(
        {id, isNine ? std::uint32_t(cornerCount(std::uint32_t(call.arguments[1]), number)) : number,
         topologyOfNumber(isNine ? call.arguments[1] : m_topology),
         instances != 0 ? std::uint32_t(call.arguments[instances]) : 1});
}

StepId Draft::addToFrame(const Call& call) {
    const Method& method = *call.method;
    const bool isDraw = method.isDraw() && !call.has(Skipped) && m_frame != 0;
    if (method.action == Action::MarkerBegin && !call.has(Skipped)) {
        const StepId id = add(call, StepKind::Needed);
        step(id).needs.insert(step(id).needs.end(), m_markers.end() - (m_markers.empty() ? 0 : 1),
                              m_markers.end());
        return m_markers.emplace_back(id);
    }
    if (method.action == Action::MarkerEnd && !call.has(Skipped) && !m_markers.empty()) {
        const StepId id = add(call, StepKind::Fixed);
        step(id).owner = m_markers.back();
        m_markers.pop_back();
        return id;
    }
    if ((!isDraw && !isRun(call)) || call.id() == Id::Stillframe_Digest ||
        call.id() == Id::Stillframe_CallStack)
        return noStep;
    m_pass += method.has(Trait::BindsTargets) || method.has(Trait::BindsOneTarget) ? 1 : 0;
    if (call.id() == Id::ID3D11DeviceContext_IASetPrimitiveTopology ||
        call.id() == Id::ID3D10Device_IASetPrimitiveTopology)
        m_topology = std::uint32_t(call.arguments[1]);
    if (method.has(Trait::Sets)) {
        const StepId id = add(call, StepKind::State);
        // The first argument, if it is a number, mostly says which of several is set.
        const bool isKeyed = !method.has(Trait::SetsAlone) || method.has(Trait::SetsByKey);
        std::vector<Word> key{Word(call.id()), call.arguments[0]};
        for (std::size_t at = 1; isKeyed && at + 1 < call.arguments.size() &&
                                 method.parameters[at - 1].pass == Pass::Value;
             ++at)
            key.push_back(call.arguments[at]);
        step(id).slot = base::hashOf(
            ByteView(reinterpret_cast<const std::uint8_t*>(key.data()), key.size() * sizeof(Word)));
        return id;
    }
    const bool fills = call.id() == Id::Stillframe_Write || call.id() == Id::Stillframe_StoreSample;
    const StepId id =
        add(call, isDraw ? StepKind::Draw : StepKind::Transfer, fills ? Ref(call.arguments[1]) : 0);
    if (isDraw) {
        step(id).draw = ++m_draws;
        noteSize(id, call);
        step(id).needs.insert(step(id).needs.end(), m_markers.end() - (m_markers.empty() ? 0 : 1),
                              m_markers.end());
    }
    return id;
}

} // namespace stillframe::d3d
