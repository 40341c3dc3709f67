#include "wrappers/vk/backend/shaders/traced_stage.h"

#include "wrappers/vk/backend/inspect/bindings.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::BadRequest;
using spirv::Tracer;

Stage requireStage(View& view, StageId id) {
    if (view.draw() == 0)
        throw BadRequest(
            "draw 0 is the frame's start, where no shader runs. Give draw=, or set FD/BreakPoint.");
    const std::uint32_t number = player::numberOf(view.draw());
    const std::string_view call = view.backend().draws()[view.draw()].name;
    const DrawState& state = view.state();
    if (state.stages.empty())
        throw BadRequest(fmt::format(
            "draw {} is {}, which runs no shader that can be traced. Choose another draw.", number,
            call));
    if (!state.stage(id))
        throw BadRequest(
            fmt::format("draw {} is {}, and has no {} shader. Trace it with {}.", number, call,
                        protocol::stageNames.at(std::size_t(id)),
                        state.stage(StageId::VS) ? "vertex=, or x= and y=" : "invocation="));
    if (view.standing() != player::Standing::Runs)
        throw BadRequest(fmt::format("draw {} cannot be run again: an experiment or a condition "
                                     "holds it back. Choose another draw.",
                                     number));
    view.prober().require(state);
    return state.stage(id);
}

} // namespace

TracedStage::TracedStage(View& view, StageId id)
    : m_view(view), m_id(id), m_code(requireStage(view, id)),
      m_listing(m_code->module(), m_code->words) {}

std::optional<TracedStage::Steps> TracedStage::trace(DrawState state, const Choice& choice,
                                                     bool onlyOutputs) {
    constexpr std::uint64_t first = 4UL * Tracer::firstRow;
    constexpr std::uint64_t room = 4UL * Tracer::rows;
    Prober& prober = m_view.prober();
    spirv::Words start = choice.numbers;
    start.resize(Tracer::wantedWords + 1);
    start.push_back(choice.skipped);
    prober.clearRecords(first + room + 4, start);
    std::optional<Tracer> tracer;
    prober.probe(state, m_id, "", [&](spirv::Editor& editor) {
        tracer.emplace(
            editor, m_code->uses(), m_listing, [&] { return choice.identify(editor); },
            onlyOutputs);
    });
    prober.draw(state, {.instead = choice.call});
    if (state.stores())
        m_view.backend().replayer().invalidate();
    if (!tracer || prober.readRecords(Tracer::wantedWords, 1)[0] <= choice.skipped)
        return std::nullopt;
    // Most traces are short.
    if (Steps steps = tracer->read(prober.readRecords(first, room / 128));
        steps.trace.ending != protocol::ShaderTrace::Ending::Cut)
        return steps;
    return tracer->read(prober.readRecords(first, room));
}

protocol::ShaderTrace TracedStage::finish(Steps steps) {
    protocol::ShaderTrace& trace = steps.trace;
    trace.stage = protocol::stageNames.at(std::size_t(m_id));
    if (takesPrimitives(m_code->module()))
        for (const tracing::Output& one : steps.stored)
            trace.outputs.push_back(describe(one.leaf.path, one.leaf.type, one.scalars));
    for (BlockValues& block : readBlocks(m_view, m_id, descriptorsInUse(m_view, false)))
        if (block.kind != DataBlock::Kind::Storage)
            std::ranges::move(block.values, std::back_inserter(trace.uniforms));
    return std::move(trace);
}

} // namespace stillframe::vk
