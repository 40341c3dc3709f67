// Redundant state and stalls: what the list of calls shows with no replay.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/backend/inspect/call_work.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::Waste;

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
        return command.has(Trait::Inert | Trait::Draw | Trait::InPrimitive |
                           Trait::KeepsSettings) ||
               command.action == Action::Begin || command.find(Role::Location) ||
               command.find(Data::VertexPointer);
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
    if (call.command().purpose == Purpose::BeginQuery)
        fresh.insert(call.arguments().get("id"));
    else if (call.command().action == Action::QueryResult &&
             call.arguments().get(Role::Pname) == GL_QUERY_RESULT_AVAILABLE)
        fresh.erase(call.arguments().at(0));
}

} // namespace

std::vector<Waste> findWastes(const CaptureFile& file) {
    std::vector<Waste> wastes;
    std::map<Word, KnownState> contexts;
    std::set<GLuint> freshQueries;
    Word context = 0;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const std::string_view name = call.command().name;
        context = call.id() == Id::sfUseContext ? call.arguments().at(0) : context;
        if (call.is(CallFlag::Hidden) || call.error() != GL_NO_ERROR)
            continue;
        if (contexts[context].repeats(call))
            wastes.push_back({Waste::Kind::Redundant, at, std::string(name)});
        followQueries(call, freshQueries);
        if (const char* remedy = remedyForStall(call, freshQueries))
            wastes.push_back({Waste::Kind::ReadBack, at,
                              fmt::format("{}({})", name, argumentsText(call)), remedy});
        else if (call.id() == Id::glFinish)
            wastes.push_back(
                {Waste::Kind::Finish, at, std::string(name), "Use glFlush or a fence."});
    }
    return wastes;
}

} // namespace stillframe::gl
