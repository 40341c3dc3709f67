#include "wrappers/gl/backend/profile/timed_replay.h"

#include "wrappers/gl/backend/inspect/call_work.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::FrameStep;

FrameStep stepOfHidden(Call call) {
    if (call.id() == Id::sfBufferWrite)
        return {.kind = Work::Upload, .name = player::mappedWrites, .bytes = bytesGivenTo(call)};
    // Both change the context, which waits for all that is in flight.
    const bool waits = call.id() == Id::sfUseContext || call.id() == Id::sfPaint;
    return {.kind = waits ? Work::Wait : Work::Other, .name = player::playersOwnCalls};
}

// Empty for a call that takes no time in a replay.
std::optional<FrameStep> stepOf(Call call) {
    const Command& command = call.command();
    if (call.is(CallFlag::Hidden))
        return stepOfHidden(call);
    if (call.error() == GL_NO_ERROR && command.action == Action::MarkerBegin)
        return FrameStep{FrameStep::Role::MarkerBegin};
    if (call.error() == GL_NO_ERROR && command.action == Action::MarkerEnd)
        return FrameStep{FrameStep::Role::MarkerEnd};
    const Work work = workOf(call);
    if (call.is(CallFlag::Skipped) && work != Work::ReadBack)
        return std::nullopt;
    return FrameStep{.kind = work,
                     .name = command.name,
                     .bytes = bytesMovedBy(call),
                     .given = bytesGivenTo(call)};
}

} // namespace

std::vector<FrameStep> TimedReplay::listSteps() {
    const CaptureFile& file = m_replayer.file();
    const std::vector<CallTime> times = file.times();
    std::vector<FrameStep> steps;
    std::uint64_t line = 0;
    std::uint32_t context = 0;
    std::uint32_t draws = 0;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const bool shown = !call.is(CallFlag::Hidden);
        line += shown ? 1 : 0;
        context = call.id() == Id::sfUseContext ? call.arguments().at(0) : context;
        if (draws < file.drawCount() && at == file.draw(draws + 1).begin) {
            steps.push_back({FrameStep::Role::Draw, Work::Other, call.command().name, at,
                             file.draw(++draws).end, line, context});
            continue;
        }
        std::optional<FrameStep> step = stepOf(call);
        // Before the frame's start, and within a draw, only markers matter.
        if (!step || (at < file.draw(draws).end && step->role == FrameStep::Role::Call))
            continue;
        step->begin = at;
        step->end = std::max(at + 1, file.draw(draws).end);
        step->line = line;
        step->context = context;
        if (shown && line <= times.size())
            step->inProgram = double(times[line - 1].end - times[line - 1].start) / 1e6;
        steps.push_back(*step);
    }
    return steps;
}

std::string TimedReplay::textOf(const FrameStep& step) {
    const Call call = m_replayer.file().calls()[step.begin];
    if (call.id() == Id::sfBufferWrite)
        return fmt::format("{}: {} bytes of buffer {}", step.name, bytesGivenTo(call),
                           call.arguments().at(0));
    return fmt::format("{}({})", step.name, argumentsText(call));
}

void TimedReplay::restart() {
    m_replayer.invalidate();
    m_replayer.seekAfter(0);
}

bool TimedReplay::readBack(const FrameStep& step) {
    const Call call = m_replayer.file().calls()[step.begin];
    // The player may not have made a texture that the frame does nothing with but read it.
    return !call.is(CallFlag::Skipped) || m_readBacks.repeat(call) ||
           (m_replayer.makeAllObjects() && m_readBacks.repeat(call));
}

} // namespace stillframe::gl
