#include "wrappers/vk/backend/shaders/traced_stage.h"

#include "wrappers/vk/backend/inspect/bindings.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using player::BadRequest;
using spirv::Tracer;

constexpr std::uint64_t firstWord = 4UL * Tracer::firstRow;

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

Tracer TracedStage::addProbes(DrawState& state, const Choice& choice, Tracer::Way way) {
    std::optional<Tracer> tracer;
    m_view.prober().probe(state, m_id, "", [&](spirv::Editor& editor) {
        tracer.emplace(
            editor, m_code->uses(), m_listing, [&] { return choice.identify(editor); }, way);
    });
    return std::move(
        tracer.value()); // NOLINT(bugprone-unchecked-optional-access): it has no purpose
}

void TracedStage::clearRecords(const Choice& choice, std::uint64_t words) {
    spirv::Words start = choice.numbers;
    start.resize(Tracer::wantedWords + 1);
    start.push_back(choice.skipped);
    m_view.prober().clearRecords(firstWord + words + 4, start);
}

std::optional<TracedStage::Steps> TracedStage::traceInRows(DrawState state, const Choice& choice) {
    Prober& prober = m_view.prober();
    clearRecords(choice, 0);
    const Tracer tracer = addProbes(state, choice, Tracer::Way::InRows);
    return tracer.readRows([&](std::uint32_t runs) {
        const std::uint64_t words = std::uint64_t(runs) * (tracer.rowWidth() + 1);
        clearRecords(choice, words);
        for (std::uint32_t run = 0; run < runs; ++run)
            prober.draw(state, {.instead = choice.call});
        return prober.readRecords(Tracer::wantedWords, 1)[0] == runs
                   ? prober.readRecords(firstWord, words)
                   : spirv::Words();
    });
}

std::optional<TracedStage::Steps> TracedStage::trace(DrawState state, const Choice& choice,
                                                     bool onlyOutputs) {
    if (!onlyOutputs && choice.skipped == 0 && !state.stores() && m_id != StageId::CS)
        if (std::optional<Steps> steps = traceInRows(state, choice))
            return steps;
    constexpr std::uint64_t room = 4UL * Tracer::rows;
    Prober& prober = m_view.prober();
    clearRecords(choice, room);
    const Tracer tracer =
        addProbes(state, choice, onlyOutputs ? Tracer::Way::OnlyOutputs : Tracer::Way::Storing);
    prober.draw(state, {.instead = choice.call});
    if (state.stores())
        m_view.backend().replayer().invalidate();
    if (prober.readRecords(Tracer::wantedWords, 1)[0] <= choice.skipped)
        return std::nullopt;
    // Most traces are short.
    if (Steps steps = tracer.read(prober.readRecords(firstWord, room / 128));
        steps.trace.ending != protocol::ShaderTrace::Ending::Cut)
        return steps;
    return tracer.read(prober.readRecords(firstWord, room));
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
