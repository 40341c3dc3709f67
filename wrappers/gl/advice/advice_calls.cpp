// Errors, redundant state and stalls: what the list of calls shows with no replay.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/backend/debug/call_notes.h"
#include "wrappers/gl/backend/inspect/call_work.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using Severity = Finding::Severity;

// What one context's calls have set since the last call whose effect is not known here.
class KnownState {
public:
    // Whether the call changes nothing.
    bool repeats(Call call) {
        const Command& command = call.command();
        m_inList =
            command.action == Action::NewList || (m_inList && command.action != Action::EndList);
        const std::optional<Key> key = m_inList ? std::nullopt : keyOf(call);
        if (!key) {
            if (!isHarmless(command))
                m_values.clear();
            return false;
        }
        if (call.id() == Id::glBindVertexArray)
            m_values.erase({Id::glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, 0});
        std::vector<Word> value(call.arguments().words,
                                call.arguments().words + command.parameterCount);
        value.push_back(Word(call.id()));
        return std::exchange(m_values[*key], value) == value;
    }

private:
    using Key = std::tuple<Id, GLenum, Word>;

    std::optional<Key> keyOf(Call call) const {
        const auto active = m_values.find({Id::glActiveTexture, 0, 0});
        const Word unit = active == m_values.end() ? 0 : active->second[0];
        switch (call.id()) {
        case Id::glEnable:
        case Id::glDisable:
            return Key{Id::glEnable, call.arguments().at(0),
                       findEnumName(call.arguments().at(0)).starts_with("GL_TEXTURE") ? unit : 0};
        case Id::glBindTexture:
            return Key{call.id(), call.arguments().at(0), unit};
        case Id::glBindBuffer:
        case Id::glBindSampler:
            return Key{call.id(), call.arguments().at(0), 0};
        default:
            constexpr std::array whole{
                Id::glActiveTexture, Id::glUseProgram, Id::glBindVertexArray, Id::glBindFramebuffer,
                Id::glBlendFunc,     Id::glDepthFunc,  Id::glDepthMask,       Id::glColorMask,
                Id::glCullFace,      Id::glFrontFace,  Id::glViewport,        Id::glScissor,
                Id::glClearColor,    Id::glAlphaFunc,  Id::glPolygonOffset,   Id::glMatrixMode,
                Id::glShadeModel,    Id::glLineWidth,  Id::glStencilFunc,     Id::glStencilOp,
                Id::glStencilMask};
            return std::ranges::count(whole, call.id()) != 0 ? std::optional(Key{call.id(), 0, 0})
                                                             : std::nullopt;
        }
    }

    static bool isHarmless(const Command& command) {
        if (command.action == Action::CallList || command.has(Trait::WindowSystem))
            return false;
        return command.has(Trait::Inert | Trait::Draw | Trait::InPrimitive) ||
               command.action == Action::Begin || command.find(Role::Location) ||
               command.find(Data::VertexPointer) ||
               std::ranges::any_of(
                   std::array{"glLoad", "glMultMatrix", "glPushMatrix", "glPopMatrix",
                              "glTranslate", "glRotate", "glScale", "glBuffer", "glTex",
                              "glEnableClientState", "glDisableClientState", "glEnableVertex",
                              "glDisableVertex", "glClientActive"},
                   [&](const char* start) { return command.name.starts_with(start); });
    }

    std::map<Key, std::vector<Word>> m_values;
    bool m_inList = false;
};

// How to do without the wait; null if the call does not wait for this frame's draws.
const char* remedyForStall(Call call, const std::set<GLuint>& freshQueries) {
    const Command& command = call.command();
    const Arguments arguments = call.arguments();
    // Into a buffer, it would have been replayed.
    if (command.find(Data::PackOutput) && call.is(CallFlag::Skipped))
        return "Read into a pixel pack buffer, and map that a frame or two later.";
    if (copiesBufferOut(command))
        return "Read it a frame or two later, once a fence has signalled.";
    if (command.action == Action::QueryResult && arguments.get(Role::Pname) == GL_QUERY_RESULT &&
        !command.find(NameClass::Buffer) && freshQueries.contains(arguments.at(0)))
        return "Ask for GL_QUERY_RESULT_AVAILABLE first, or read last frame's query.";
    return nullptr;
}

void followQueries(Call call, std::set<GLuint>& fresh) {
    if (call.command().name.starts_with("glBeginQuery"))
        fresh.insert(call.arguments().get("id"));
    else if (call.command().action == Action::QueryResult &&
             call.arguments().get(Role::Pname) == GL_QUERY_RESULT_AVAILABLE)
        fresh.erase(call.arguments().at(0));
}

std::string countsText(const std::map<std::string_view, int>& counts) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts)
        parts.push_back(fmt::format("{} ({})", name, count));
    return fmt::to_string(fmt::join(parts, ", "));
}

// Work that belongs before the frames. A program's first frame holds all its loading, of course.
void adviseOnLoading(Findings& out, const CaptureFile& file) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    struct Load {
        std::map<std::string_view, int> compiles;
        std::uint64_t bytes = 0;
        std::optional<Call> largest;
    };
    std::map<std::uint32_t, Load> loads; // by draw
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const Work work = call.is(CallFlag::Hidden) ? Work::Other : workOf(call);
        if (work == Work::Compile) {
            ++loads[file.drawAt(at)].compiles[call.command().name];
        } else if (work == Work::Upload) {
            Load& load = loads[file.drawAt(at)];
            load.bytes += bytesGivenTo(call);
            if (!load.largest || bytesGivenTo(call) > bytesGivenTo(*load.largest))
                load.largest = call;
        }
    }
    const Severity severity = file.info().frame > 1 ? Severity::Warning : Severity::Note;
    for (const auto& [draw, load] : loads) {
        if (!load.compiles.empty())
            out.push_back(
                {draw, severity, "stall", "compile",
                 fmt::format("Shaders are compiled or linked within the frame, which makes "
                             "it late: {}. Do that beforehand, or on another thread.",
                             countsText(load.compiles))});
        if (load.bytes >= mebibyte && load.largest)
            out.push_back(
                {draw, load.bytes >= 4 * mebibyte ? severity : Severity::Note, "stall", "upload",
                 fmt::format("{:.1f} MiB are uploaded within the frame, the most by {}({}). The "
                             "program waits while that is copied. Upload beforehand, in parts, or "
                             "through a mapped buffer.",
                             double(load.bytes) / mebibyte, load.largest->command().name,
                             argumentsText(*load.largest))});
    }
}

} // namespace

void adviseOnCalls(Findings& out, const CaptureFile& file) {
    for (const protocol::CallNote& note : recordedNotes(file))
        if (!note.error.empty())
            out.push_back(
                {note.draw, Severity::Error, "api-error", note.error,
                 fmt::format("{} raises {}{}{}", note.call, note.error,
                             note.messages.empty() ? "." : ": ", fmt::join(note.messages, " ")),
                 note.call.substr(0, note.call.find('('))});
    adviseOnLoading(out, file);

    std::map<Word, KnownState> contexts;
    std::map<std::uint32_t, std::map<std::string_view, int>> redundant;
    std::set<GLuint> freshQueries;
    Word context = 0;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        context = call.id() == Id::sfUseContext ? call.arguments().at(0) : context;
        if (call.is(CallFlag::Hidden) || call.error() != GL_NO_ERROR)
            continue;
        if (contexts[context].repeats(call))
            ++redundant[file.drawAt(at)][call.command().name];
        followQueries(call, freshQueries);
        if (file.drawCount() == 0 || at < file.draw(1).end)
            continue;
        if (const char* remedy = remedyForStall(call, freshQueries))
            out.push_back(
                {file.drawAt(at), Severity::Warning, "stall", "read-back",
                 fmt::format("{}({}) makes the program wait until the GPU has caught up. {}",
                             call.command().name, argumentsText(call), remedy)});
        else if (call.id() == Id::glFinish)
            out.push_back(
                {file.drawAt(at), Severity::Note, "stall", "finish",
                 "glFinish makes the program wait until the GPU is idle. Use glFlush or a fence."});
    }
    for (const auto& [draw, counts] : redundant)
        out.push_back(
            {draw, Severity::Note, "redundant-state", "",
             fmt::format("Calls that set what was already set: {}.", countsText(counts))});
}

} // namespace stillframe::gl
