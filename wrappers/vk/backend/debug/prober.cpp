#include "wrappers/vk/backend/debug/prober.h"

#include "player/shaders/spirv/text.h"
#include "wrappers/vk/backend/targets.h"

#include <fmt/format.h>

namespace stillframe::vk {

using player::Test;

void Prober::require(const DrawState& state) const {
    const std::uint32_t number = player::numberOf(state.draw);
    if (state.stages.empty())
        throw NoProbe(fmt::format("Draw {} runs no shader that can be changed.", number));
    if (m_survey.places[state.draw].feedsBack)
        throw NoProbe(fmt::format(
            "Draw {} is part of a transform feedback, whose pipeline cannot be changed.", number));
    if (!m_replayer.stream().canDraw(m_survey.draws[state.draw].begin))
        throw NoProbe(
            fmt::format("Draw {} is left out of the replay. FC/Fidelity.xml says why.", number));
}

void Prober::setPatches(const std::vector<Patch>& patches, bool undo) {
    constexpr std::uint32_t most = 1 << 17; // of 8 bytes each
    if (patches.empty())
        return;
    if (wordOf(m_unpatched) == 0)
        m_unpatched =
            m_own
                .buffer(8UL * most,
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, false)
                .handle;
    m_replayer.stream().cut();
    OwnWork& work = m_replayer.work();
    const std::size_t count = std::min<std::size_t>(patches.size(), most);
    for (std::size_t step = 0; step < count; ++step) {
        const std::size_t at = undo ? count - 1 - step : step;
        const Patch& patch = patches[at];
        VkBuffer buffer = m_replayer.objects().buffer(patch.buffer);
        const VkBufferCopy copy{undo ? 8 * at : patch.offset, undo ? patch.offset : 8 * at,
                                patch.bytes.size()};
        m_gpu.call.CmdCopyBuffer(work.commands(), undo ? m_unpatched : buffer,
                                 undo ? buffer : m_unpatched, 1, &copy);
        work.barrier();
        if (!undo)
            m_gpu.call.CmdUpdateBuffer(work.commands(), buffer, patch.offset, patch.bytes.size(),
                                       patch.bytes.data());
        work.barrier();
    }
}

void Prober::draw(const DrawState& state, const Steps& steps) try {
    require(state);
    VkPipeline pipeline = m_pipelines.of(state);
    m_replayer.prepare();
    setPatches(state.patches, false);
    CommandStream& stream = m_replayer.stream();
    VkCommandBuffer commands = stream.resume();
    const Functions& call = m_gpu.call;
    stream.issueChanged([&] {
        call.CmdBindPipeline(commands,
                             state.pass != nullptr ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                   : VK_PIPELINE_BIND_POINT_COMPUTE,
                             pipeline);
        if (const FixedState& fixed = state.fixed; state.pass != nullptr) {
            call.CmdSetViewport(commands, 0, fixed.viewing.viewportCount, fixed.viewports.data());
            call.CmdSetScissor(commands, 0, fixed.viewing.viewportCount, fixed.scissors.data());
        }
        for (const Push& push : state.pushes)
            if (push.isOurs)
                call.CmdPushConstants(commands, m_pipelines.layoutOf(*state.program), push.stages,
                                      push.offset, push.bytes.size(), push.bytes.data());
        if (steps.before)
            steps.before(commands);
        if (steps.instead)
            steps.instead(commands);
        else
            stream.issue(m_survey.draws[state.draw].begin);
        if (steps.after)
            steps.after(commands);
    });
    setPatches(state.patches, true);
} catch (const Unavailable& error) {
    throw NoProbe(
        fmt::format("Draw {} cannot be changed: {}.", player::numberOf(state.draw), error.what()));
}

void Prober::edit(DrawState& state, StageId id, const std::string& purpose, const Edit& how) {
    Stage& stage = state.stages.at(id);
    Stage& known = m_edited[{stage->hash, purpose}];
    if (!known || purpose.empty()) {
        spirv::Editor editor(stage->module(), m_address);
        how(editor);
        spirv::Words words = editor.finish();
        // A driver may crash on it.
        if (const std::string fault = spirv::findFault(words);
            !fault.empty() && spirv::findFault(stage->words).empty())
            throw NoProbe("Stillframe cannot add probes to this shader: " + fault);
        known = std::make_shared<StageCode>(stage->making, std::move(words));
    }
    stage = known;
}

void Prober::probe(DrawState& state, StageId id, const std::string& purpose, const Edit& how) {
    const VkBool32 stores = id == StageId::PS ? m_gpu.features.fragmentStoresAndAtomics
                                              : m_gpu.features.vertexPipelineStoresAndAtomics;
    if (id != StageId::CS && stores == VK_FALSE)
        throw NoProbe("This driver lets no shader of that stage write to a buffer. Open the "
                      "capture on another.");
    edit(state, id, purpose, how);
}

void Prober::silence(DrawState& state, bool keepsStores) {
    require(state);
    FixedState& fixed = state.fixed;
    fixed.attachments = {};
    fixed.blending = {};
    fixed.tests.depthWriteEnable = VK_FALSE;
    fixed.tests.front.writeMask = fixed.tests.back.writeMask = 0;
    for (const auto& [id, stage] : state.stages)
        if (stage->uses().stores && !keepsStores)
            edit(state, id, "silent", spirv::removeStores);
}

void Prober::useWhite(DrawState& state) {
    static const Stage white = std::make_shared<StageCode>(
        StageCode::Making{VK_SHADER_STAGE_FRAGMENT_BIT, "main"}, spirv::whiteFragmentShader());
    state.stages[StageId::PS] = white;
}

void Prober::switchOff(DrawState& state, player::TestSet tests) {
    FixedState& fixed = state.fixed;
    const std::optional<StageId> last = state.lastVertexStage();
    if (tests.has(Test::ViewClipping)) {
        fixed.raster.depthClampEnable = m_gpu.features.depthClamp;
        fixed.clip.depthClipEnable = VK_FALSE;
    }
    if (tests.has(Test::UserClipping) && (last == StageId::VS || last == StageId::DS) &&
        state.stages[*last]->uses().clips)
        edit(state, *last, "unclipped",
             [&](auto& editor) { removeClipping(editor, state.stages[*last]->uses()); });
    if (tests.has(Test::Culling))
        fixed.raster.cullMode = VK_CULL_MODE_NONE;
    if (tests.has(Test::Scissor))
        fixed.scissors.fill(state.pass->area);
    if (tests.has(Test::Discard))
        useWhite(state);
    if (tests.has(Test::Coverage)) {
        fixed.sampleMask.fill(UINT32_MAX);
        fixed.multisample.alphaToCoverageEnable = fixed.tests.depthBoundsTestEnable = VK_FALSE;
    }
    if (tests.has(Test::Stencil)) {
        fixed.tests.stencilTestEnable = VK_FALSE;
        fixed.tests.front = fixed.tests.back = {};
    }
    if (tests.has(Test::Depth))
        fixed.tests.depthTestEnable = VK_FALSE;
}

// Nothing may be drawn outside the pass's area.
void Prober::keepTo(DrawState& state, player::Point pixel, bool replacesScissor) {
    const bool inside = boxOf(state.pass->area).holds(pixel);
    for (VkRect2D& scissor : state.fixed.scissors)
        scissor = inside && (replacesScissor || boxOf(scissor).holds(pixel))
                      ? VkRect2D{{pixel.x, pixel.y}, {1, 1}}
                      : VkRect2D{state.pass->area.offset};
}

spirv::Numbering Prober::numberingOf(const DrawState& state) const {
    const std::optional<StageId> last = state.lastVertexStage();
    spirv::Numbering numbering{m_gpu.features.geometryShader != VK_FALSE &&
                                   (last == StageId::VS || last == StageId::DS),
                               m_gpu.hasDrawIndex};
    if (state.viewMask() != 0)
        numbering.layer = spv::BuiltInViewIndex;
    return numbering;
}

spirv::Numbering Prober::number(DrawState& state, bool layered) {
    spirv::Numbering numbering = numberingOf(state);
    if (layered && !numbering.layer && m_gpu.features.geometryShader != VK_FALSE)
        numbering.layer = spv::BuiltInLayer;
    if (state.lastVertexStage() != StageId::VS)
        return numbering;
    const std::uint32_t free = std::max(state.stages[StageId::VS]->uses().outputLocations,
                                        state.stages.at(StageId::PS)->uses().inputLocations);
    const VkPhysicalDeviceLimits& limits = m_gpu.properties.limits;
    // The built-in variables may take two.
    if (free + 2 >=
        std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4)
        return numbering;
    numbering.location = free;
    edit(state, StageId::VS, fmt::format("numbers {}", free),
         [&](auto& editor) { handOnNumbers(editor, numbering); });
    return numbering;
}

void Prober::clearRecords(std::uint64_t words, const spirv::Words& start) {
    if (!m_gpu.hasAddresses)
        throw NoProbe("Probes need VK_KHR_buffer_device_address, which this driver lacks. Open the "
                      "capture on another.");
    if (words > m_recordWords) {
        m_replayer.settle();
        m_edited.clear();
        m_recordWords = 0;
        const std::uint64_t size = std::max<std::uint64_t>(words, usualWords);
        m_records =
            m_ofRecords.emplace(m_gpu)
                .buffer(4 * size,
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                            VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                        false)
                .handle;
        const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                             m_records};
        m_address = m_gpu.call.GetBufferDeviceAddressKHR(m_gpu.handle, &info);
        m_recordWords = size;
    }
    m_replayer.stream().cut();
    OwnWork& work = m_replayer.work();
    work.barrier();
    m_gpu.call.CmdFillBuffer(work.commands(), m_records, 0, 4 * words, 0);
    work.barrier();
    if (!start.empty())
        m_gpu.call.CmdUpdateBuffer(work.commands(), m_records, 0, 4 * start.size(), start.data());
    work.barrier();
}

spirv::Words Prober::readRecords(std::uint64_t first, std::uint64_t count) {
    spirv::Words words(count);
    m_replayer.settle();
    m_replayer.work().read(m_records, 4 * first, 4 * count, [&](const Contents& part) {
        std::memcpy(&words[part.offset / 4 - first], part.bytes.data(), part.bytes.size());
    });
    return words;
}

std::pair<const Queries*, std::uint32_t> Prober::takeQueries(VkQueryType type,
                                                             std::uint32_t count) {
    constexpr std::uint32_t inPool = 4096;
    std::size_t& taken = m_taken[type];
    if (taken % inPool + count > inPool)
        taken += inPool - taken % inPool;
    std::deque<Queries>& pools = m_pools[type];
    if (taken % inPool == 0) {
        m_replayer.stream().cut();
        VkCommandBuffer commands = m_replayer.work().commands();
        if (pools.size() == taken / inPool)
            pools.emplace_back(m_gpu, commands, type, inPool);
        else
            m_gpu.call.CmdResetQueryPool(commands, pools[taken / inPool].pool, 0, inPool);
    }
    const std::size_t first = std::exchange(taken, taken + count);
    return {&pools[first / inPool], first % inPool};
}

} // namespace stillframe::vk
