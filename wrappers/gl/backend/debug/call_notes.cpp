#include "wrappers/gl/backend/debug/call_notes.h"

#include "player/player_loop.h"
#include "player/symbols.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::CallNote;
using Messages = std::map<std::size_t, std::vector<std::string>>; // by the position of their call

// What the wrapper added lies between the call and the program's next.
CallNote noteOf(const CaptureFile& file, std::size_t at, std::uint64_t line,
                player::Symbols& symbols) {
    const Call call = file.calls()[at];
    CallNote note{line, file.draws().leadUpTo(at),
                  fmt::format("{}({})", call.command().name, argumentsText(call)),
                  call.error() == GL_NO_ERROR ? "" : enumName(call.error())};
    while (++at < file.calls().size() && file.calls()[at].is(CallFlag::Hidden)) {
        const Call added = file.calls()[at];
        if (added.id() == Id::sfMessage)
            note.messages.emplace_back(added.text(0));
        else if (added.id() == Id::sfCallStack)
            note.stack = symbols.describe(added.text(0));
    }
    return note;
}

std::vector<CallNote> collectNotes(const CaptureFile& file, const Messages& replayed) {
    player::Symbols symbols;
    std::vector<CallNote> notes;
    std::uint64_t line = 0;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const auto said = replayed.find(at);
        if (call.is(CallFlag::Hidden))
            continue;
        ++line;
        if (call.error() != GL_NO_ERROR || said != replayed.end())
            notes.push_back(noteOf(file, at, line, symbols));
        if (said != replayed.end())
            std::ranges::copy(said->second, std::back_inserter(notes.back().messages));
    }
    return notes;
}

// An error would be of the player's own questions, since calls that failed are not replayed.
void keepMessage(GLenum source, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                 const GLchar* text, const void* list) {
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION &&
        (type != GL_DEBUG_TYPE_ERROR || source == GL_DEBUG_SOURCE_SHADER_COMPILER))
        static_cast<std::vector<std::string>*>(const_cast<void*>(list))
            ->push_back(fmt::format("In the replay: {}", text));
}

Messages listenToReplay(Replayer& replayer) {
    const CaptureFile& file = replayer.file();
    Device& device = replayer.device();
    std::vector<std::string> heard;
    const auto inEachContext = [&](const auto& work) {
        const Place place = device.place();
        for (const ContextLayout& context : file.layout().contexts) {
            device.use({context.id});
            if (device.features().since(43, 32))
                work();
        }
        device.use(place);
    };
    replayer.seek(0);
    inEachContext([&] {
        glDebugMessageCallback(keepMessage, &heard);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    });
    const ScopeExit stopListening([&] {
        replayer.invalidate();
        inEachContext([] {
            glDisable(GL_DEBUG_OUTPUT);
            glDebugMessageCallback(nullptr, nullptr);
        });
    });
    Messages messages;
    bool listening = false;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        if (!listening && !call.is(CallFlag::Hidden) && device.features().since(43, 32)) {
            glEnable(GL_DEBUG_OUTPUT);
            glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
            listening = true;
        }
        heard.clear();
        replayer.seek(at + 1);
        if (!heard.empty())
            messages[at] = heard;
        listening =
            listening && call.id() != Id::sfUseContext &&
            (call.id() != Id::glDisable || (call.arguments().at(0) != GL_DEBUG_OUTPUT &&
                                            call.arguments().at(0) != GL_DEBUG_OUTPUT_SYNCHRONOUS));
    }
    return messages;
}

} // namespace

std::vector<CallNote> recordedNotes(const CaptureFile& file) {
    return collectNotes(file, {});
}

std::vector<CallNote> listMessages(Replayer& replayer) {
    return collectNotes(replayer.file(), listenToReplay(replayer));
}

CallNote callStackOf(const CaptureFile& file, std::uint32_t draw) {
    const player::Draw& span = file.draw(draw);
    if (draw == 0)
        throw player::BadRequest(
            fmt::format("no draw is selected. Set FD/BreakPoint, or add draw=N, from 1 to {}.",
                        file.drawCount()));
    const auto shown = [](Call call) { return !call.is(CallFlag::Hidden); };
    std::size_t last = span.end - 1;
    while (last > span.begin && !shown(file.calls()[last]))
        --last;
    player::Symbols symbols;
    CallNote note = noteOf(
        file, last, std::ranges::count_if(std::span(file.calls()).first(last + 1), shown), symbols);
    if (note.stack.empty())
        throw player::BadRequest("the capture has no call stacks. Set FC/CallStacks=True, or give "
                                 "--call-stacks, and capture again.");
    return note;
}

} // namespace stillframe::gl
