// Gives each object and call of a draft its step, and finds what needs what.
#include "wrappers/vk/calls/arguments.h"
#include "wrappers/vk/reduce/draft.h"
#include "wrappers/vk/replay/adaptation.h"

namespace stillframe::vk {
namespace {

using player::noStep;
using player::Step;
using player::StepId;
using Kind = Step::Kind;

// What a call names, and the shaders that it holds.
class Named : public Translator {
public:
    std::uint64_t value(const Member& member, std::uint64_t value) override {
        if (member.type->kind == protocol::calls::Kind::Handle && !member.has(Member::Output))
            keys.push_back({member.type->tag, value});
        return value;
    }
    void decoded(const Type& type, void* structure) override {
        shaderBytes += shaderIn(type, structure).size_bytes();
    }

    std::vector<Key> keys;
    std::uint64_t shaderBytes = 0;
};

protocol::Topology topologyOf(VkPrimitiveTopology topology) {
    constexpr std::array plain{protocol::pointList,     protocol::lineList,
                               protocol::lineStrip,     protocol::triangleList,
                               protocol::triangleStrip, protocol::triangleFan};
    return std::size_t(topology) < plain.size() ? plain[topology] : protocol::anyFirstElements;
}

} // namespace

class Dissection {
public:
    explicit Dissection(Draft& draft) : m_draft(draft) {}

    void run() {
        addObjects();
        const auto& frames = m_survey.draws.frames;
        for (std::uint32_t frame = 0; frame <= m_draft.frame(); ++frame)
            for (m_frame = frame + 1; m_at < frames[frame].end; ++m_at)
                m_draft.m_calls.push_back(addCall(m_draft.file().calls()[m_at]));
    }

private:
    Step& step(StepId id) { return m_draft.step(id); }

    StepId add(Kind kind, StepId owner = noStep) {
        return m_draft.addStep({.kind = kind, .owner = owner, .frame = m_frame, .pass = m_pass});
    }

    void need(StepId id, std::span<const Key> keys) {
        for (const Key key : keys)
            if (const auto found = m_draft.m_objects.find(key); found != m_draft.m_objects.end())
                step(id).needs.push_back(found->second);
    }

    void addObjects() {
        for (const auto& [key, definition] : m_catalog.all()) {
            // These may be reached with no call that names them.
            const auto fate = m_survey.resources.find(key);
            const bool stays = key.kind == VK_OBJECT_TYPE_INSTANCE ||
                               key.kind == VK_OBJECT_TYPE_DEVICE || definition.address != 0 ||
                               (fate != m_survey.resources.end() && fate->second.sharesMemory);
            m_draft.m_objects[key] = add(stays ? Kind::Fixed : Kind::Needed);
            m_hasAddresses |= definition.address != 0;
        }
        for (const auto& [key, id] : m_draft.m_objects) {
            const Definition& definition = m_catalog[key];
            Named named;
            Arena arena;
            if (!definition.call.empty())
                ownCall(definition.call).decode(arena, named);
            named.keys.push_back({VK_OBJECT_TYPE_DEVICE_MEMORY, definition.memory});
            need(id, named.keys);
            if (named.shaderBytes != 0)
                m_draft.m_list.shaders.push_back({id, key.name(), named.shaderBytes});
        }
    }

    // A buffer may hold addresses, and a wrong one is a fault on the GPU.
    void noteBufferData(StepId id, Key buffer, std::uint64_t size) {
        m_draft.m_list.data.push_back(
            {.step = id, .name = buffer.name(), .size = size, .staysWhole = m_hasAddresses});
    }

    StepId addLoad(const args::SfLoad& load) {
        const Key key = resourceOf(load);
        const StepId id = add(Kind::Fixed, m_draft.m_objects.at(key));
        std::vector<Draft::Load>& loads = m_draft.m_loads[m_at];
        for (std::uint32_t at = 0; at < load.blockCount; ++at) {
            const Contents& contents =
                loads
                    .emplace_back(Draft::Load{m_draft.file().contents(load.firstBlock + at),
                                              StepId(m_draft.list().steps.size())})
                    .contents;
            if (key.kind == VK_OBJECT_TYPE_BUFFER) {
                noteBufferData(add(Kind::Fixed, id), key, contents.bytes.size());
                continue;
            }
            const ImageForm form(m_catalog.image(key));
            for (const Piece& piece : contents.pieces) {
                copyOf(form, piece, contents.bytes.size());
                const Level level = form.level(piece.aspect, piece.mip);
                m_draft.m_list.data.push_back({add(Kind::Fixed, id), key.name(),
                                               bytesOf(form, piece), level.format.blockBytes,
                                               level.extent().rowBytes,
                                               m_survey.resources.at(key).gpuWrites});
            }
        }
        return id;
    }

    StepId addWrite(const args::SfWriteBuffer& write) {
        const Key key = bufferKey(write.dstBuffer);
        // Without it, the buffer must still hold something.
        const bool mayGo = m_survey.resources.at(key).whole && !m_hasAddresses;
        const StepId id = add(mayGo ? Kind::Transfer : Kind::Fixed, m_draft.m_objects.at(key));
        noteBufferData(id, key, write.size);
        return id;
    }

    StepId open(std::vector<StepId>& stack) {
        const StepId id = add(Kind::Needed);
        if (!stack.empty())
            step(id).needs.push_back(stack.back());
        return stack.emplace_back(id);
    }

    StepId close(std::vector<StepId>& stack) {
        if (stack.empty())
            return noStep;
        const StepId id = add(Kind::Fixed, stack.back());
        stack.pop_back();
        return id;
    }

    StepId addPseudo(const StoredCall& call, const void* arguments, const Named& named) {
        switch (call.command().base) {
        case args::SfLoad::entry:
            return addLoad(as<args::SfLoad>(arguments));
        case args::SfWriteBuffer::entry:
            return addWrite(as<args::SfWriteBuffer>(arguments));
        case args::SfBeginSubmit::entry:
        case args::SfBeginCommands::entry:
            if (m_enclosing.size() < 2)
                m_state.clear();
            return open(m_enclosing);
        case args::SfEndSubmit::entry:
        case args::SfEndCommands::entry:
            return close(m_enclosing);
        case args::SfQueryResults::entry: {
            const std::uint32_t copy = as<args::SfQueryResults>(arguments).copy;
            return copy < m_queryCopies.size() ? add(Kind::Fixed, m_queryCopies[copy]) : noStep;
        }
        case args::SfCallStack::entry:
            return m_at == 0 || m_draft.m_calls.back() == noStep
                       ? noStep
                       : add(Kind::Fixed, m_draft.m_calls.back());
        case args::SfDigest::entry:
            return noStep;
        default:
            if (call.is(args::SfEndFrame::entry) && m_frame <= m_draft.frame())
                return noStep;
            const StepId id = add(Kind::Fixed);
            need(id, named.keys);
            return id;
        }
    }

    void noteSize(StepId id, const StoredCall& call, const void* arguments) {
        protocol::DrawSize size{.step = id, .topology = m_topology, .instancesStartAnywhere = true};
        if (call.is(args::CmdDraw::entry)) {
            size.elements = as<args::CmdDraw>(arguments).vertexCount;
            size.instances = as<args::CmdDraw>(arguments).instanceCount;
        } else if (call.is(args::CmdDrawIndexed::entry)) {
            size.elements = as<args::CmdDrawIndexed>(arguments).indexCount;
            size.instances = as<args::CmdDrawIndexed>(arguments).instanceCount;
        } else {
            return;
        }
        m_draft.m_list.sizes.push_back(size);
    }

    StepId addState(const StoredCall& call, const void* arguments) {
        if (call.is(args::CmdSetPrimitiveTopology::entry))
            m_topology = topologyOf(as<args::CmdSetPrimitiveTopology>(arguments).primitiveTopology);
        if (call.is(args::CmdBindPipeline::entry)) {
            const Key key{VK_OBJECT_TYPE_PIPELINE,
                          wordOf(as<args::CmdBindPipeline>(arguments).pipeline)};
            const auto found = m_catalog.all().find(key);
            if (found != m_catalog.all().end() && !found->second.call.empty() &&
                ownCall(found->second.call).is(args::CreateGraphicsPipelines::entry))
                if (const auto* info =
                        m_catalog.madeBy<args::CreateGraphicsPipelines>(key).pCreateInfos;
                    info != nullptr && info->pInputAssemblyState != nullptr)
                    m_topology = topologyOf(info->pInputAssemblyState->topology);
        }
        const Survey::State& state = m_survey.states[m_at];
        return (m_state[state.slot] = {add(Kind::Needed), state.bindPoint}).first;
    }

    StepId addWork(const StoredCall& call, const void* arguments) {
        const Command& command = call.command();
        m_pass += command.has(Trait::BeginsPass) ? 1 : 0;
        const bool isDraw =
            m_draws < m_survey.draws.count() && m_survey.draws[m_draws + 1].begin == m_at;
        // What builds a structure, or copies addresses, leaves garbage for shaders if it goes.
        const bool stays = !isDraw && !command.has(Trait::BeginsPass) && m_hasAddresses &&
                           (command.has(Trait::NeedsSameDriver) || command.cost == Cost::Copy ||
                            command.cost == Cost::Upload);
        const StepId id = add(isDraw ? Kind::Draw : (stays ? Kind::Fixed : Kind::Transfer));
        step(id).draw = isDraw ? ++m_draws : 0;
        noteSize(id, call, arguments);
        for (const std::vector<StepId>* stack : {&m_passes, &m_labels, &m_conditions, &m_feedbacks})
            if (!stack->empty())
                step(id).needs.push_back(stack->back());
        if (const auto bindPoint = command.bindPoint())
            for (const auto& [slot, state] : m_state)
                if (state.second.value_or(*bindPoint) == std::uint32_t(*bindPoint))
                    step(id).needs.push_back(state.first);
        if (command.has(Trait::BeginsPass))
            m_passes.push_back(id);
        if (call.is(args::CmdCopyQueryPoolResults::entry))
            m_queryCopies.push_back(id);
        return id;
    }

    // One that lasts for some draws, and within a pass if it begins there.
    StepId openWithState(std::vector<StepId>& stack) {
        const StepId id = open(stack);
        if (!m_passes.empty())
            step(id).needs.push_back(m_passes.back());
        return id;
    }

    StepId addRecorded(const StoredCall& call, const void* arguments) {
        const Command& command = call.command();
        if (command.has(Trait::BeginsLabel))
            return open(m_labels);
        if (command.has(Trait::EndsLabel))
            return close(m_labels);
        if (command.has(Trait::EndsPass)) {
            const StepId id = close(m_passes);
            return ++m_pass, id;
        }
        if (command.has(Trait::SetsState))
            return addState(call, arguments);
        if (command.has(Trait::NextSubpass | Trait::InsertsLabel) || isBarrier(command))
            return add(command.has(Trait::InsertsLabel) ? Kind::State : Kind::Fixed,
                       (m_passes.empty() ? m_enclosing : m_passes).back());
        switch (command.base) {
        case args::CmdBeginConditionalRenderingEXT::entry:
            return openWithState(m_conditions);
        case args::CmdEndConditionalRenderingEXT::entry:
            return close(m_conditions);
        case args::CmdBeginTransformFeedbackEXT::entry:
            return openWithState(m_feedbacks);
        case args::CmdEndTransformFeedbackEXT::entry:
            return close(m_feedbacks);
        default:
            return command.has(Trait::Unreplayed) && !call.is(args::CmdCopyQueryPoolResults::entry)
                       ? noStep
                       : addWork(call, arguments);
        }
    }

    StepId addCall(const StoredCall& call) {
        const Command& command = call.command();
        if (!command.has(Trait::Recorded | Trait::Pseudo))
            return noStep;
        Named named;
        m_arena.clear();
        const void* arguments = call.decode(m_arena, named);
        if (command.has(Trait::Pseudo))
            return addPseudo(call, arguments, named);
        if (m_enclosing.empty())
            throw protocol::WireError(std::string(command.name) + " is in no command buffer");
        const StepId id = addRecorded(call, arguments);
        if (id == noStep)
            return id;
        step(id).needs.push_back(m_enclosing.back());
        if (!isBarrier(command))
            need(id, named.keys);
        return id;
    }

    Draft& m_draft;
    const Survey& m_survey = m_draft.survey();
    const Catalog& m_catalog = m_draft.file().catalog();
    Arena m_arena;
    bool m_hasAddresses = false;
    std::size_t m_at = 0;
    std::uint32_t m_frame = 0;
    std::uint32_t m_pass = 1;
    std::uint32_t m_draws = 0;
    protocol::Topology m_topology;
    // What has begun. The first has the submit, and its command buffers.
    std::vector<StepId> m_enclosing, m_passes, m_labels, m_conditions, m_feedbacks;
    // By slot, with its bind point.
    std::map<std::uint64_t, std::pair<StepId, std::optional<std::uint32_t>>> m_state;
    std::vector<StepId> m_queryCopies;
};

Draft::Draft(const CaptureFile& file, const Survey& survey, std::size_t frame)
    : m_file(file), m_survey(survey), m_frame(frame) {
    Dissection(*this).run();
}

} // namespace stillframe::vk
