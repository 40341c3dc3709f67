#include "wrappers/gl/backend/recording.h"

#include "wrappers/gl/advice/advice.h"
#include "wrappers/gl/backend/debug/call_notes.h"
#include "wrappers/gl/backend/debug/transfers.h"
#include "wrappers/gl/backend/inspect/call_work.h"

#include <fmt/format.h>
#include <map>

namespace stillframe::gl {
namespace {

using protocol::Event;

// What a draw's hash is made of.
struct Bindings {
    Word surface = 0;
    Word framebuffer = 0;
    Word program = 0;
    Word pipeline = 0;
    std::map<Word, Word> assemblyPrograms;

    void follow(Call call) {
        const Arguments arguments = call.arguments();
        const Purpose purpose = call.command().purpose;
        if (call.is(CallFlag::Skipped))
            return;
        if (purpose == Purpose::BindFramebuffer && arguments.at(0) != GL_READ_FRAMEBUFFER)
            framebuffer = arguments.at(1);
        else if (purpose == Purpose::UseProgram)
            program = arguments.at(0);
        else if (purpose == Purpose::BindPipeline)
            pipeline = arguments.at(0);
        else if (call.id() == Id::glBindProgramARB)
            assemblyPrograms[arguments.at(0)] = arguments.at(1);
    }

    std::uint64_t hash(Word context) const {
        std::string text = fmt::format("{} {} {} {} {}", context, framebuffer == 0 ? surface : 0,
                                       framebuffer, program, program == 0 ? pipeline : 0);
        for (const auto& [target, name] : assemblyPrograms)
            text += fmt::format(" {}", name);
        return std::hash<std::string>()(text);
    }
};

std::optional<Event::Kind> markerKind(Action action) {
    switch (action) {
    case Action::MarkerBegin:
        return Event::Kind::MarkerBegin;
    case Action::MarkerEnd:
        return Event::Kind::MarkerEnd;
    case Action::Marker:
        return Event::Kind::Marker;
    default:
        return std::nullopt;
    }
}

Work timeKindOf(Call call) {
    const Command& command = call.command();
    if (command.action == Action::Present)
        return Work::Present;
    const Work work = workOf(call);
    // Asking for a result waits for it.
    return work == Work::Other &&
                   (command.has(Trait::Syncs) || command.action == Action::QueryResult)
               ? Work::Wait
               : work;
}

Event drawEvent(const CaptureFile& file, std::uint32_t number) {
    const player::Draw& span = file.draw(number);
    const Call first = file.calls()[span.begin];
    const GLenum error = std::max(first.error(), file.calls()[span.end - 1].error());
    return {Event::Kind::Draw,    number, std::string(first.command().name),
            argumentsText(first), 0,      error == GL_NO_ERROR ? "" : enumName(error)};
}

} // namespace

std::vector<Event> Recording::events() const {
    std::vector<Event> events;
    std::map<Word, Bindings> contexts;
    Word context = 0;
    std::uint32_t draws = 0;
    for (std::size_t at = 0; at < m_file.calls().size(); ++at) {
        const Call call = m_file.calls()[at];
        const Command& command = call.command();
        if (call.id() == Id::sfUseContext) {
            context = call.arguments().at(0);
            contexts[context].surface = call.arguments().at(1);
        }
        contexts[context].follow(call);
        if (draws < m_file.drawCount() && m_file.draw(draws + 1).begin == at) {
            events.push_back(drawEvent(m_file, ++draws));
            events.back().hash = contexts[context].hash(context);
            events.back().context = context;
        } else if (const auto kind = markerKind(command.action);
                   kind && call.error() == GL_NO_ERROR) {
            const auto text = command.find(Data::String);
            events.push_back({*kind, draws, std::string(command.name),
                              std::string(text ? call.text(*text) : "")});
            events.back().context = context;
        }
    }
    return events;
}

std::vector<player::LoggedCall> Recording::log() const {
    const std::vector<CallTime> times = m_file.times();
    std::vector<player::LoggedCall> log;
    for (std::size_t at = 0; at < m_file.calls().size(); ++at) {
        const Call call = m_file.calls()[at];
        if (call.is(CallFlag::Hidden))
            continue;
        const CallTime time = log.size() < times.size() ? times[log.size()] : CallTime();
        log.push_back(
            {at, call.command().name, timeKindOf(call), time.thread, time.start, time.end});
    }
    return log;
}

protocol::TracedCall Recording::textOf(const player::LoggedCall& call) const {
    return traceOf(m_file.calls()[call.position], {call.start, call.end, call.thread});
}

std::vector<std::string> Recording::describeStack(const std::string& stack) const {
    return m_symbols.describe(stack);
}

std::vector<protocol::CallNote> Recording::errors() const {
    return recordedNotes(m_file);
}

std::vector<player::Transfer> Recording::transfers() const {
    return listTransfers(m_file);
}

std::vector<player::Waste> Recording::wastes() const {
    return findWastes(m_file);
}

} // namespace stillframe::gl
