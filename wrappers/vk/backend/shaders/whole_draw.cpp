// Follows one variable, or any NaN, through a whole draw.
#include "player/debug/questions.h"
#include "player/shaders/spirv/watching.h"
#include "wrappers/vk/backend/debug/variant_runs.h"
#include "wrappers/vk/backend/inspect/vertices.h"
#include "wrappers/vk/backend/shaders/questions.h"
#include "wrappers/vk/backend/shaders/traced_stage.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::NotFiniteLine;
using protocol::PixelFormat;
using protocol::ShaderInvocation;

// A probe's stores are in no order. So the draw first writes its depth, and only the fragments that
// have won are shaded.
void keepVisible(View& view, DrawState& state, protocol::ShaderValues& values) {
    Prober& prober = view.prober();
    VkPipelineDepthStencilStateCreateInfo& tests = state.fixed.tests;
    if (state.stages.at(StageId::PS)->uses().setsDepth) {
        prober.switchOff(state, player::targetTests);
        values.warnings.emplace_back(
            "The shader sets the depth, so hidden fragments are shown too.");
    } else if ((tests.depthTestEnable & view.state().fixed.tests.depthWriteEnable) != VK_FALSE) {
        DrawState first = view.state();
        prober.silence(first);
        first.fixed.tests.depthWriteEnable = VK_TRUE;
        prober.draw(first);
        tests.depthCompareOp = VK_COMPARE_OP_EQUAL;
    }
}

protocol::ShaderValues drawValues(View& view, const protocol::GetShaderValues& request) {
    const TracedStage stage(view, StageId::PS);
    const std::size_t sources = stage.listing().texts().size();
    if (request.source >= sources)
        throw player::BadRequest(
            fmt::format("the stage has no source {}. Give a number from 0 to {}.", request.source,
                        sources - 1));
    const player::Size size = view.target({chooseOutput(view.attachments(), view.draw(), 0)}).size;
    Prober& prober = view.prober();
    DrawState state = view.state();
    prober.silence(state, true);
    prober.clearRecords(5 * size.area());
    tracing::Type type;
    prober.probe(state, StageId::PS, "", [&](spirv::Editor& editor) {
        type = addWatch(editor, stage.listing(),
                        {{request.source, request.line}, request.name, request.turn},
                        {std::uint32_t(size.width), std::uint32_t(size.height)});
    });
    protocol::ShaderValues values{type.name(), std::uint32_t(type.rows)};
    testEarly(prober, state);
    keepVisible(view, state, values);
    prober.draw(state);
    view.backend().replayer().invalidate();
    const spirv::Words words = prober.readRecords(0, 5 * size.area());
    const PixelFormat integers =
        type.kind == tracing::Type::Kind::Uint ? PixelFormat::RgbaUint : PixelFormat::RgbaInt;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
    values.image = {std::uint32_t(size.width), std::uint32_t(size.height),
                    type.kind == tracing::Type::Kind::Float ? PixelFormat::RgbaFloat : integers,
                    Bytes(bytes, bytes + 16 * size.area())};
    values.reached.assign(words.begin() + std::ptrdiff_t(4 * size.area()), words.end());
    return values;
}

spirv::Words identify(spirv::Editor& editor, StageId id, const spirv::Numbering& numbering) {
    if (id == StageId::PS)
        return pixelOf(editor);
    if (id == StageId::CS || id == StageId::MS)
        return editor.builtIn(spv::BuiltInGlobalInvocationId);
    spirv::Words numbers = id == StageId::VS ? numbersOfVertex(editor, numbering) : spirv::Words();
    numbers.resize(std::min<std::size_t>(numbers.size(), 3));
    return numbers;
}

std::optional<ShaderInvocation> exampleOf(View& view, StageId id, const std::uint32_t* numbers) {
    using Kind = ShaderInvocation::Kind;
    static const std::map<StageId, Kind> kinds{
        {StageId::PS, Kind::Fragment}, {StageId::CS, Kind::Compute}, {StageId::MS, Kind::Compute}};
    if (kinds.contains(id))
        return ShaderInvocation{kinds.at(id), numbers[0], numbers[1], numbers[2]};
    const auto row = id != StageId::VS ? std::nullopt : findRow(view, [&](const VertexRow& one) {
        return one.draw == numbers[0] && one.instanceIndex == numbers[1] &&
               one.vertexIndex == numbers[2];
    });
    return row ? std::optional(ShaderInvocation{Kind::Vertex, std::uint32_t(row->row)})
               : std::nullopt;
}

void search(View& view, StageId id, std::vector<NotFiniteLine>& into) {
    const TracedStage stage(view, id);
    Prober& prober = view.prober();
    DrawState state = view.state();
    prober.silence(state, true);
    if (state.pass != nullptr)
        prober.switchOff(state, player::targetTests);
    const std::size_t words = 4 * (findSites(stage.code().module(), stage.listing()).size() + 1);
    prober.clearRecords(words);
    const spirv::Numbering numbering = prober.numberingOf(state);
    std::vector<spirv::Site> sites;
    prober.probe(state, id, "", [&](spirv::Editor& editor) {
        sites = spirv::findNotFinite(editor, stage.listing(),
                                     [&] { return identify(editor, id, numbering); });
    });
    prober.draw(state);
    const spirv::Words found = prober.readRecords(0, words);
    if (view.state().stores())
        view.backend().replayer().invalidate();
    std::map<std::pair<std::uint32_t, std::uint32_t>, NotFiniteLine> byLine;
    for (std::size_t at = 0; at < sites.size(); ++at) {
        const std::uint32_t* row = &found[4 * (at + 1)];
        if (row[0] == 0)
            continue;
        const auto [source, number] = sites[at].place;
        NotFiniteLine& line = byLine[{source, number}];
        line = {std::string(protocol::stageNames.at(std::size_t(id))), source, number,
                line.count + row[0], exampleOf(view, id, row + 1)};
    }
    for (auto& [place, line] : byLine)
        into.push_back(std::move(line));
}

} // namespace

protocol::ShaderValues shaderValues(Backend& backend,
                                    const protocol::GetShaderValues& request) try {
    return beforeDraw<protocol::ShaderValues>(
        backend, request.draw, [&](View& view) { return drawValues(view, request); });
} catch (const spirv::BadWatch& problem) {
    throw player::BadRequest(problem.what());
}

protocol::NotFiniteLines findNotFinite(Backend& backend, const protocol::FindNotFinite& request) {
    return beforeDraw<protocol::NotFiniteLines>(backend, request.draw, [&](View& view) {
        protocol::NotFiniteLines found;
        if (view.state().stages.empty())
            search(view, StageId::PS, found.lines); // which says why there is none
        for (const auto& [id, stage] : view.state().stages)
            search(view, id, found.lines);
        return found;
    });
}

} // namespace stillframe::vk
