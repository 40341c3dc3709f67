// Traces an invocation of any stage but the fragments'.
#include "player/shaders/trace/check.h"
#include "wrappers/vk/backend/inspect/bindings.h"
#include "wrappers/vk/backend/inspect/images.h"
#include "wrappers/vk/backend/inspect/vertices.h"
#include "wrappers/vk/backend/shaders/questions.h"
#include "wrappers/vk/backend/shaders/traced_stage.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::BadRequest;
using protocol::ShaderInvocation;
using Choice = TracedStage::Choice;
using Kind = ShaderInvocation::Kind;
using tracing::Memory;

DrawState withoutFragments(View& view) {
    DrawState state = view.state();
    view.prober().silence(state, true);
    state.fixed.raster.rasterizerDiscardEnable = VK_TRUE;
    state.stages.erase(StageId::PS);
    return state;
}

// It is checked against a run in which only what it puts out is recorded.
std::optional<protocol::ShaderTrace> traceBeforeFragments(View& view, TracedStage& stage,
                                                          const Choice& choice) {
    std::optional<TracedStage::Steps> steps = stage.trace(withoutFragments(view), choice);
    if (!steps)
        return std::nullopt;
    const std::vector<tracing::Output> real =
        stage.trace(withoutFragments(view), choice, true).value_or(TracedStage::Steps()).stored;
    tracing::checkStores(steps->trace, steps->stored, real, traceTolerance);
    return stage.finish(std::move(*steps));
}

protocol::ShaderTrace traceVertex(View& view, const ShaderInvocation& wanted) {
    TracedStage stage(view, StageId::VS);
    std::uint64_t passed = 0;
    const std::optional<VertexRow> row = findRow(view, [&](const VertexRow& one) {
        return wanted.instance.value_or(one.instance) == one.instance && passed++ == wanted.x;
    });
    if (!row)
        throw BadRequest(
            fmt::format("draw {} has no vertex {}{}. Give a row of FD/Mesh.xml{}.",
                        player::numberOf(view.draw()), wanted.x,
                        wanted.instance ? fmt::format(" in instance {}", *wanted.instance) : "",
                        passed != 0 ? fmt::format(", from 0 to {}", passed - 1) : ""));
    const spirv::Numbering numbering = view.prober().numberingOf(view.state());
    if (auto trace =
            traceBeforeFragments(view, stage,
                                 {[&](auto& editor) { return numbersOfVertex(editor, numbering); },
                                  {numbering.draws ? row->draw : 0, row->instanceIndex,
                                   row->vertexIndex, view.state().firstView()}}))
        return std::move(*trace);
    throw BadRequest(fmt::format("the driver does not run the vertex shader for vertex {} of draw "
                                 "{}. See what FD/Advice.xml says of the draw.",
                                 row->row, player::numberOf(view.draw())));
}

// Primitives count anew in each instance, so that one is drawn by itself.
Prober::Step drawOfInstance(View& view, std::uint32_t instance) {
    const std::vector<SingleDraw> draws = singleDrawsOf(view);
    if (draws.empty() || instance >= draws[0].instances)
        throw BadRequest(
            fmt::format("draw {} has no instance {}. FD/Mesh.xml lists those that it has.",
                        player::numberOf(view.draw()), instance));
    const StageCode& vertices = *view.state().stages.at(StageId::VS);
    const bool seesBase =
        std::ranges::any_of(vertices.uses().variables, [&](const spirv::Variable& one) {
            return vertices.module().decoration(one.id, spv::DecorationBuiltIn) ==
                   spv::BuiltInBaseInstance;
        });
    if (instance != 0 && (seesBase || std::ranges::any_of(attributesOf(view), [](auto& one) {
                              return one.instanceStep.value_or(1) != 1;
                          })))
        throw BadRequest("the draw's instances cannot be drawn singly. Leave out instance=.");
    return [&call = view.replay().gpu().call, one = draws[0], instance](VkCommandBuffer commands) {
        if (one.indexed)
            call.CmdDrawIndexed(commands, one.count, 1, one.first, one.added,
                                one.firstInstance + instance);
        else
            call.CmdDraw(commands, one.count, 1, one.first, one.firstInstance + instance);
    };
}

// A driver evaluates them in any order, and some twice. So they count by their coordinates.
std::set<std::array<std::uint32_t, 2>> pointsOfPatch(View& view, std::uint32_t patch,
                                                     const Prober::Step& call) {
    constexpr std::uint32_t room = 1 << 20;
    Prober& prober = view.prober();
    DrawState state = withoutFragments(view);
    prober.silence(state);
    prober.clearRecords(room);
    prober.probe(state, StageId::DS, "", [&](spirv::Editor& editor) {
        editor.atStart([&] {
            const spirv::Words place = editor.builtIn(spv::BuiltInTessCoord);
            editor.when(editor.truth(spv::OpIEqual, {editor.builtIn(spv::BuiltInPrimitiveId)[0],
                                                     editor.word(patch)}),
                        [&] {
                            addRecord(editor, {place[1], place[0]}, room);
                        });
        });
    });
    prober.draw(state, {.instead = call});
    const spirv::Words words =
        prober.readRecords(4, std::min(2 * prober.readRecords(0, 1)[0], room - 4));
    std::set<std::array<std::uint32_t, 2>> points;
    for (std::size_t at = 0; at < words.size(); at += 2)
        points.insert({words[at], words[at + 1]});
    return points;
}

protocol::ShaderTrace tracePrimitive(View& view, const ShaderInvocation& wanted) {
    const std::map<Kind, StageId> stages{{Kind::Geometry, StageId::GS},
                                         {Kind::Control, StageId::HS},
                                         {Kind::Evaluation, StageId::DS}};
    TracedStage stage(view, stages.at(wanted.kind));
    const bool evaluates = wanted.kind == Kind::Evaluation;
    Choice choice{[&](spirv::Editor& editor) {
                      spirv::Words numbers = editor.builtIn(evaluates ? spv::BuiltInTessCoord
                                                                      : spv::BuiltInInvocationId);
                      numbers.resize(2, editor.word(0));
                      numbers.push_back(editor.builtIn(spv::BuiltInPrimitiveId)[0]);
                      if (view.state().viewMask() != 0)
                          numbers.push_back(editor.builtIn(spv::BuiltInViewIndex)[0]);
                      return numbers;
                  },
                  {wanted.y, 0, wanted.x, view.state().firstView()},
                  0,
                  drawOfInstance(view, wanted.instance.value_or(0))};
    const auto points = evaluates ? pointsOfPatch(view, wanted.x, choice.call)
                                  : std::set<std::array<std::uint32_t, 2>>();
    if (wanted.y < points.size())
        std::ranges::reverse_copy(*std::next(points.begin(), wanted.y), choice.numbers.begin());
    if (auto trace = evaluates && wanted.y >= points.size()
                         ? std::nullopt
                         : traceBeforeFragments(view, stage, choice))
        return std::move(*trace);
    throw BadRequest(tracing::whyNoInvocation(wanted, view.draw(), points.size()));
}

// Whatever the replay's place, it is read as it now is.
Memory writtenMemory(View& view, const std::vector<player::Binding>& bindings) {
    Replayer& replayer = view.backend().replayer();
    replayer.settle();
    Memory memory;
    for (const player::Binding& one : bindings) {
        const Key key = keyOf(one.resource.value_or(player::ResourceId()));
        if (!one.writes || key.number == 0)
            continue;
        Bytes& bytes = memory[key.name()];
        if (key.kind == VK_OBJECT_TYPE_BUFFER) {
            replayer.work().read(
                replayer.objects().buffer(key), one.offset,
                one.size.value_or(view.catalog().buffer(key).size), [&](const Contents& part) {
                    bytes.insert(bytes.end(), part.bytes.begin(), part.bytes.end());
                });
            continue;
        }
        const player::ImageLevel level = view.shapeOf(idOf(key)).levels.at(one.mip.value_or(0));
        for (const int layer : level.layers)
            std::ranges::copy(readStored(replayer, view.catalog(),
                                         {key, std::uint32_t(level.mip), std::uint32_t(layer)},
                                         protocol::ImageAspect::Color),
                              std::back_inserter(bytes));
    }
    return memory;
}

protocol::ShaderTrace traceInvocation(View& view, const ShaderInvocation& wanted) {
    const bool meshes = view.state().stages.contains(StageId::MS);
    TracedStage stage(view, meshes ? StageId::MS : StageId::CS);
    Choice choice{[](auto& editor) { return editor.builtIn(spv::BuiltInGlobalInvocationId); },
                  {wanted.x, wanted.y, wanted.z}};
    const BadRequest none(
        fmt::format("draw {} has no invocation {},{},{}. Give a global id within its groups.",
                    player::numberOf(view.draw()), wanted.x, wanted.y, wanted.z));
    if (meshes) {
        // A mesh shader's ids start anew for each workgroup of the task shader.
        const bool hasTasks = view.state().stages.contains(StageId::AS);
        if (hasTasks)
            choice.call = [&call = view.replay().gpu().call](VkCommandBuffer commands) {
                call.CmdDrawMeshTasksEXT != nullptr ? call.CmdDrawMeshTasksEXT(commands, 1, 1, 1)
                                                    : call.CmdDrawMeshTasksNV(commands, 1, 0);
            };
        auto trace = traceBeforeFragments(view, stage, choice);
        if (!trace)
            throw BadRequest(none);
        if (hasTasks)
            trace->warnings.emplace_back(
                "This comes of the task shader's first workgroup, which is run by itself.");
        return std::move(*trace);
    }
    const std::vector<player::Binding> bindings = bindingsOf(view, false);
    std::optional<TracedStage::Steps> steps = stage.trace(view.state(), choice);
    if (!steps)
        throw BadRequest(none);
    const auto realMemory = [&] {
        view.backend().replayer().restart();
        view.backend().settledAt(view.backend().draws()[view.draw()].end);
        return writtenMemory(view, bindings);
    };
    const Memory traced = writtenMemory(view, bindings);
    tracing::checkMemory(steps->trace, traced, realMemory);
    return stage.finish(std::move(*steps));
}

} // namespace

protocol::ShaderTrace traceShader(Backend& backend, const protocol::TraceShader& request) {
    return beforeDraw<protocol::ShaderTrace>(backend, request.draw, [&](View& view) {
        switch (request.invocation.kind) {
        case Kind::Fragment:
            return traceFragment(view, request.invocation);
        case Kind::Vertex:
            return traceVertex(view, request.invocation);
        case Kind::Compute:
            return traceInvocation(view, request.invocation);
        default:
            return tracePrimitive(view, request.invocation);
        }
    });
}

} // namespace stillframe::vk
