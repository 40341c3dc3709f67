#include "wrappers/vk/state/draw_state.h"

#include "wrappers/vk/calls/arguments.h"

namespace stillframe::vk {
namespace {

Push pushOf(const auto& call) {
    constexpr std::uint32_t most = 1 << 16;
    if (call.offset > most)
        throw protocol::WireError("it pushes constants beyond what any GPU has");
    const auto bytes = listOf(static_cast<const std::uint8_t*>(call.pValues), call.size);
    return {call.stageFlags, call.offset, {bytes.begin(), bytes.end()}};
}

void bindVertices(DrawState& state, const args::CmdBindVertexBuffers2& call,
                  const Catalog& catalog) {
    const Program& program = *state.program;
    const bool takesStrides =
        !program.isPipeline ||
        program.dynamic.contains(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE) ||
        program.dynamic.contains(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    for (std::uint32_t at = 0, binding = call.firstBinding; at < call.bindingCount;
         ++at, ++binding) {
        state.vertexBuffers[binding] =
            BufferRange::within(catalog, bufferKey(call.pBuffers[at]), call.pOffsets[at],
                                call.pSizes != nullptr ? call.pSizes[at] : VK_WHOLE_SIZE);
        if (takesStrides && call.pStrides != nullptr && binding < state.fixed.bindings.size())
            state.fixed.bindings[binding].stride = std::uint32_t(call.pStrides[at]);
    }
}

void bindIndices(DrawState& state, const auto& call, std::uint64_t size, const Catalog& catalog) {
    state.indices = BufferRange::within(catalog, bufferKey(call.buffer), call.offset, size);
    state.indexType = call.indexType;
}

} // namespace

std::optional<StageId> DrawState::lastVertexStage() const {
    for (const StageId id : {StageId::MS, StageId::GS, StageId::DS, StageId::VS})
        if (stages.contains(id))
            return id;
    return std::nullopt;
}

Bytes DrawState::pushedFor(VkShaderStageFlagBits stage) const {
    Bytes all;
    for (const Push& push : pushes) {
        if ((push.stages & stage) == 0)
            continue;
        all.resize(std::max(all.size(), push.offset + push.bytes.size()));
        std::ranges::copy(push.bytes, all.begin() + push.offset);
    }
    return all;
}

bool DrawState::stores() const {
    return std::ranges::any_of(stages, [](const auto& one) { return one.second->uses().stores; });
}

VkColorComponentFlags DrawState::channelsWritten(std::uint32_t output) const {
    const Stage fragment = stage(StageId::PS);
    const bool isShaded =
        fragment &&
        std::ranges::any_of(fragment->uses().variables, [&](const spirv::Variable& one) {
            return one.storage == spv::StorageClassOutput && one.location &&
                   output - *one.location <
                       std::max<std::size_t>(typeOf(fragment->module(), one.type).length, 1);
        });
    return isShaded && output < fixed.attachments.size() &&
                   fixed.colorWriteEnable[output] != VK_FALSE &&
                   fixed.raster.rasterizerDiscardEnable == VK_FALSE
               ? fixed.attachments[output].colorWriteMask
               : 0;
}

std::vector<std::size_t> StateReader::liveCallsAt(player::DrawId draw) {
    const std::size_t end = m_survey.draws[draw].begin;
    if (const std::size_t begin = m_survey.places[draw].commandsBegin;
        m_position > end || m_position <= begin) {
        m_position = begin;
        m_live.clear();
    }
    for (; m_position < end; ++m_position)
        if (m_file.calls()[m_position].command().has(Trait::SetsState))
            m_live[m_survey.states[m_position].slot] = m_position;
    std::vector<std::size_t> positions;
    positions.reserve(m_live.size());
    for (const auto& [slot, position] : m_live)
        positions.push_back(position);
    std::ranges::sort(positions);
    return positions;
}

const Program& StateReader::pipeline(std::uint64_t number) {
    return m_pipelines.try_emplace(number, m_file.catalog(), Key{VK_OBJECT_TYPE_PIPELINE, number})
        .first->second;
}

const Program& StateReader::boundShaders([[maybe_unused]] const std::vector<std::size_t>& live,
                                         [[maybe_unused]] bool computes) {
    std::map<VkShaderStageFlagBits, std::uint64_t> bound;
#ifdef VK_EXT_shader_object
    Arena arena;
    for (const std::size_t position : live) {
        if (!m_file.calls()[position].is(args::CmdBindShadersEXT::entry))
            continue;
        const auto& call = m_file.calls()[position].as<args::CmdBindShadersEXT>(arena);
        for (std::uint32_t at = 0; at < call.stageCount; ++at)
            if ((call.pStages[at] == VK_SHADER_STAGE_COMPUTE_BIT) == computes)
                bound[call.pStages[at]] = call.pShaders != nullptr ? wordOf(call.pShaders[at]) : 0;
    }
#endif
    std::set<std::uint64_t> numbers;
    for (const auto& [stage, number] : bound)
        if (number != 0)
            numbers.insert(number);
    return m_shaderObjects.try_emplace(numbers, m_file.catalog(), numbers).first->second;
}

void StateReader::apply(DrawState& state, const StoredCall& call, VkPipelineBindPoint point) const {
    const Catalog& catalog = m_file.catalog();
    const Command& command = call.command();
    const bool isDynamic = command.dynamicState != VK_DYNAMIC_STATE_MAX_ENUM;
    if (isDynamic && state.program->isPipeline &&
        !state.program->dynamic.contains(command.dynamicState))
        return;
    Translator asStored;
    const void* arguments = call.decode(*state.arguments, asStored);
    if (isDynamic && !state.fixed.apply(command, arguments))
        state.otherDynamic.insert(command.dynamicState);
    if (const SetBinding binding = setBindingOf(command, arguments);
        std::ranges::count(binding.points, point) != 0)
        state.sets.bind(binding, catalog);
    switch (command.base) {
    case args::CmdBindVertexBuffers::entry: {
        const auto& bind = as<args::CmdBindVertexBuffers>(arguments);
        return bindVertices(
            state, {{}, bind.firstBinding, bind.bindingCount, bind.pBuffers, bind.pOffsets},
            catalog);
    }
    case args::CmdBindVertexBuffers2::entry:
        return bindVertices(state, as<args::CmdBindVertexBuffers2>(arguments), catalog);
    case args::CmdBindIndexBuffer::entry:
        return bindIndices(state, as<args::CmdBindIndexBuffer>(arguments), VK_WHOLE_SIZE, catalog);
    case args::CmdPushConstants::entry:
        return state.pushes.push_back(pushOf(as<args::CmdPushConstants>(arguments)));
#ifdef VK_KHR_maintenance5
    case args::CmdBindIndexBuffer2KHR::entry:
        return bindIndices(state, as<args::CmdBindIndexBuffer2KHR>(arguments),
                           as<args::CmdBindIndexBuffer2KHR>(arguments).size, catalog);
#endif
#ifdef VK_KHR_maintenance6
    case args::CmdPushConstants2KHR::entry:
        return state.pushes.push_back(
            pushOf(*as<args::CmdPushConstants2KHR>(arguments).pPushConstantsInfo));
#endif
#ifdef VK_EXT_depth_bias_control
    case args::CmdSetDepthBias2EXT::entry: {
        const VkDepthBiasInfoEXT& bias = *as<args::CmdSetDepthBias2EXT>(arguments).pDepthBiasInfo;
        state.fixed.raster.depthBiasConstantFactor = bias.depthBiasConstantFactor;
        state.fixed.raster.depthBiasClamp = bias.depthBiasClamp;
        state.fixed.raster.depthBiasSlopeFactor = bias.depthBiasSlopeFactor;
        return;
    }
#endif
    default:
        return;
    }
}

DrawState StateReader::at(player::DrawId draw) {
    DrawState state{draw};
    const Survey::DrawPlace& place = m_survey.places.at(draw);
    state.pass = place.pass ? &m_survey.passes[*place.pass] : nullptr;
    state.subpass = place.subpass;
    const std::optional<VkPipelineBindPoint> point =
        draw != 0 ? m_file.calls()[m_survey.draws[draw].begin].command().bindPoint() : std::nullopt;
    if (!point)
        return state;
    const std::vector<std::size_t> live = liveCallsAt(draw);
    state.program = place.pipeline != 0
                        ? &pipeline(place.pipeline)
                        : &boundShaders(live, point == VK_PIPELINE_BIND_POINT_COMPUTE);
    state.stages = state.program->stages;
    state.fixed = state.program->fixed;
    for (const VkDynamicState one : state.program->dynamic)
        if (!FixedState::holds(one))
            state.otherDynamic.insert(one);
    state.arguments = std::make_shared<Arena>();
    for (const std::size_t position : live)
        apply(state, m_file.calls()[position], *point);
    return state;
}

} // namespace stillframe::vk
