#include "wrappers/vk/backend/inspect/vertices.h"

#include "wrappers/vk/calls/formats.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::calls::valueAt;

std::uint32_t wordIn(View& view, VkBuffer buffer, std::uint64_t offset) {
    const Bytes bytes =
        view.bytesOf(BufferRange::within(view.catalog(), bufferKey(buffer), offset, 4));
    return bytes.size() == 4 ? valueAt<std::uint32_t>(bytes.data()) : 0;
}

std::vector<SingleDraw> readIndirect(View& view, const auto& call, std::uint64_t count,
                                     bool indexed) {
    const std::size_t size =
        indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    const std::uint64_t stride = std::max<std::uint64_t>(call.stride, size);
    const Bytes bytes = view.bytesOf(
        BufferRange::within(view.catalog(), bufferKey(call.buffer), call.offset, count * stride));
    std::vector<SingleDraw> all;
    for (std::size_t at = 0; at + size <= bytes.size(); at += stride) {
        if (indexed) {
            const auto one = valueAt<VkDrawIndexedIndirectCommand>(&bytes[at]);
            all.push_back({one.indexCount, one.instanceCount, one.firstIndex, one.vertexOffset,
                           one.firstInstance, true});
        } else {
            const auto one = valueAt<VkDrawIndirectCommand>(&bytes[at]);
            all.push_back(
                {one.vertexCount, one.instanceCount, one.firstVertex, 0, one.firstInstance});
        }
    }
    return all;
}

std::vector<SingleDraw> readCounted(View& view, const auto& call, bool indexed) {
    return readIndirect(
        view, call,
        std::min(wordIn(view, call.countBuffer, call.countBufferOffset), call.maxDrawCount),
        indexed);
}

} // namespace

std::vector<SingleDraw> singleDrawsOf(View& view) {
    const StoredCall& call =
        view.backend().played().file().calls()[view.backend().draws()[view.draw()].begin];
    Arena arena;
    std::vector<SingleDraw> all;
    switch (call.command().base) {
    case args::CmdDraw::entry: {
        const auto& one = call.as<args::CmdDraw>(arena);
        return {{one.vertexCount, one.instanceCount, one.firstVertex, 0, one.firstInstance}};
    }
    case args::CmdDrawIndexed::entry: {
        const auto& one = call.as<args::CmdDrawIndexed>(arena);
        return {{one.indexCount, one.instanceCount, one.firstIndex, one.vertexOffset,
                 one.firstInstance, true}};
    }
    case args::CmdDrawMultiEXT::entry: {
        const auto& some = call.as<args::CmdDrawMultiEXT>(arena);
        for (const VkMultiDrawInfoEXT& one : listOf(some.pVertexInfo, some.drawCount))
            all.push_back(
                {one.vertexCount, some.instanceCount, one.firstVertex, 0, some.firstInstance});
        return all;
    }
    case args::CmdDrawMultiIndexedEXT::entry: {
        const auto& some = call.as<args::CmdDrawMultiIndexedEXT>(arena);
        for (const VkMultiDrawIndexedInfoEXT& one : listOf(some.pIndexInfo, some.drawCount))
            all.push_back({one.indexCount, some.instanceCount, one.firstIndex,
                           some.pVertexOffset != nullptr ? *some.pVertexOffset : one.vertexOffset,
                           some.firstInstance, true});
        return all;
    }
    case args::CmdDrawIndirect::entry: {
        const auto& some = call.as<args::CmdDrawIndirect>(arena);
        return readIndirect(view, some, some.drawCount, false);
    }
    case args::CmdDrawIndexedIndirect::entry: {
        const auto& some = call.as<args::CmdDrawIndexedIndirect>(arena);
        return readIndirect(view, some, some.drawCount, true);
    }
    case args::CmdDrawIndirectCount::entry:
        return readCounted(view, call.as<args::CmdDrawIndirectCount>(arena), false);
    case args::CmdDrawIndexedIndirectCount::entry:
        return readCounted(view, call.as<args::CmdDrawIndexedIndirectCount>(arena), true);
    case args::CmdDrawIndirectByteCountEXT::entry: {
        const auto& one = call.as<args::CmdDrawIndirectByteCountEXT>(arena);
        const std::uint32_t bytes = wordIn(view, one.counterBuffer, one.counterBufferOffset);
        return {{(bytes - std::min(bytes, one.counterOffset)) / std::max(one.vertexStride, 1U),
                 one.instanceCount, 0, 0, one.firstInstance}};
    }
    default:
        throw player::NoMesh(fmt::format(
            "draw {} is {}, whose shaders make their own vertices. Ask for overlay=wireframe.",
            player::numberOf(view.draw()), call.command().name));
    }
}

std::uint32_t indexBytesOf(VkIndexType type) {
    if (type == VK_INDEX_TYPE_UINT8_EXT)
        return 1;
    return type == VK_INDEX_TYPE_UINT16 ? 2 : 4;
}

player::VertexRun runOf(View& view, const SingleDraw& draw, std::size_t mostVertices) {
    const DrawState& state = view.state();
    player::VertexRun run{{}, draw.instances, draw.firstInstance};
    const std::uint64_t count = std::min<std::uint64_t>(draw.count, mostVertices);
    for (std::uint64_t at = 0; at < count && !draw.indexed; ++at)
        run.vertices.push_back(std::int64_t(draw.first + at));
    const std::uint64_t size = indexBytesOf(state.indexType);
    const std::uint64_t start = std::min(draw.first * size, state.indices.size);
    const Bytes bytes =
        view.bytesOf({state.indices.buffer, state.indices.offset + start,
                      draw.indexed ? std::min(count * size, state.indices.size - start) : 0});
    for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
        std::int64_t index = 0;
        std::memcpy(&index, &bytes[at], size);
        const bool restarts = state.fixed.assembly.primitiveRestartEnable != VK_FALSE &&
                              index == (1L << 8 * size) - 1;
        run.vertices.push_back(restarts ? player::restartVertex : index + draw.added);
    }
    return run;
}

std::optional<std::pair<std::int64_t, std::int64_t>>
FetchedAttribute::elementsOf(const player::VertexRun& run) const {
    std::int64_t least = INT64_MAX;
    std::int64_t most = INT64_MIN;
    for (const std::int64_t vertex : run.vertices) {
        least = vertex != player::restartVertex ? std::min(least, vertex) : least;
        most = std::max(most, vertex);
    }
    if (least > most || run.instances == 0)
        return std::nullopt;
    if (!instanceStep)
        return std::pair(least, most);
    return std::pair(run.firstInstance,
                     run.firstInstance +
                         (*instanceStep != 0 ? (run.instances - 1) / *instanceStep : 0));
}

std::vector<FetchedAttribute> attributesOf(View& view) {
    const DrawState& state = view.state();
    std::vector<FetchedAttribute> all;
    const Stage shader = state.stage(StageId::VS);
    if (!shader)
        return all;
    for (const spirv::Variable& variable : shader->uses().variables) {
        if (variable.storage != spv::StorageClassInput || !variable.location)
            continue;
        const tracing::Type type = typeOf(shader->module(), variable.type);
        const std::size_t parts = type.isNumeric() ? type.columns : type.length;
        for (std::size_t part = 0;
             part < parts && *variable.location + part < state.fixed.attributes.size(); ++part) {
            const VkVertexInputAttributeDescription2EXT& given =
                state.fixed.attributes[*variable.location + part];
            if (given.sType == 0)
                continue;
            const VkVertexInputBindingDescription2EXT& binding =
                state.fixed.bindings[given.binding];
            ImageForm form;
            form.format = given.format;
            const auto bound = state.vertexBuffers.find(given.binding);
            all.push_back({&variable, given.location,
                           parts == 1 ? variable.name : fmt::format("{}[{}]", variable.name, part),
                           form.level(0, 0).format,
                           bound != state.vertexBuffers.end() ? bound->second : BufferRange(),
                           given.offset, binding.stride,
                           binding.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE
                               ? std::optional(binding.divisor)
                               : std::nullopt});
        }
    }
    return all;
}

std::optional<VertexRow> findRow(View& view,
                                 const std::function<bool(const VertexRow&)>& isWanted) {
    constexpr std::uint64_t mostRows = 1 << 28;
    VertexRow row;
    for (const SingleDraw& draw : singleDrawsOf(view)) {
        const player::VertexRun run = runOf(view, draw, mostRows / 8);
        for (row.instance = 0;
             row.instance < draw.instances && !run.vertices.empty() && row.row < mostRows;
             ++row.instance) {
            row.instanceIndex = draw.firstInstance + row.instance;
            for (const std::int64_t vertex : run.vertices) {
                row.vertexIndex = std::uint32_t(vertex);
                if (vertex != player::restartVertex && isWanted(row))
                    return row;
                row.row += vertex != player::restartVertex ? 1 : 0;
            }
        }
        ++row.draw;
    }
    return std::nullopt;
}

} // namespace stillframe::vk
