#include "wrappers/gl/replay/executor.h"

#include "player/player_loop.h"
#include "wrappers/gl/state/uniforms.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr std::size_t maxResultValues = 64U << 20;

// Whether the executor has nothing to add to the driver's function, but for its arguments.
bool isOrdinary(Id id) {
    const Command& command = describe(id);
    return (command.action == Action::None || command.action == Action::Begin ||
            command.action == Action::End || command.action == Action::UseNames) &&
           id != Id::glClear && id != Id::glAccum && !Programs::handles(command) &&
           !command.has(Trait::Pseudo | Trait::WindowSystem | Trait::Uncapturable | Trait::Inert) &&
           std::ranges::all_of(command.parameters(), [](const Parameter& parameter) {
               return parameter.data == Data::Value && parameter.nameClass != NameClass::ByTarget;
           });
}

bool isWindowBuffer(GLenum buffer) {
    return buffer >= GL_FRONT_LEFT && buffer <= GL_AUX3;
}

// A false range would make the driver read past the vertices that were stored.
void dropRange(PreparedCall& prepared) {
    prepared.id = prepared.arguments().command().find(Role::BaseVertex)
                      ? Id::glDrawElementsBaseVertex
                      : Id::glDrawElements;
    std::shift_left(prepared.words.begin() + 1, prepared.words.end(), 2);
}

} // namespace

Executor::Executor(Device& device, Names& names, Warnings& warnings)
    : m_device(device), m_names(names), m_warnings(warnings), m_accumulation(device, warnings),
      m_programs(device, names), m_bindless(device, names) {
    for (std::size_t id = 0; id < commandCount; ++id) {
        const Command& command = describe(Id(id));
        m_ways.push_back({isOrdinary(Id(id)),
                          std::ranges::any_of(command.parameters(),
                                              [](const Parameter& one) {
                                                  return one.nameClass != NameClass::None;
                                              }),
                          command.find(Role::Location) || command.find(Role::BlockIndex)});
    }
}

void Executor::reset() {
    m_accumulation.reset();
    m_windowBuffersDrawn.clear();
    for (auto& [id, context] : m_contexts)
        context.clientArrays.clear();
}

void Executor::run(ByteView calls) {
    for (const Call call : CallRange(calls))
        run(call);
}

void Executor::run(Call call) {
    if (!call.is(CallFlag::Skipped))
        player::reportActivity(call.command().name);
    runKnown(call);
}

void Executor::runKnown(Call call) {
    if (call.is(CallFlag::Skipped))
        return;
    const Command& command = call.command();
    if (m_bindless.inUse())
        m_bindless.follow(call);
    const Way way = m_ways[std::size_t(call.id())];
    if (way.ordinary && (!way.hasPositions || m_positions.empty()))
        way.hasNames ? runWithOurNames(call) : void(callDriver(call.id(), call.arguments().words));
    else if (command.has(Trait::Pseudo))
        runPseudo(call);
    else if (!command.has(Trait::WindowSystem | Trait::Uncapturable) &&
             (!command.has(Trait::Inert) || command.find(Data::PackOutput)))
        runPrepared(call);
}

void Executor::runWithOurNames(Call call) {
    std::array<Word, maxWords> words; // NOLINT(*-member-init): each that the call has is set
    std::size_t index = 0;
    for (const Parameter& parameter : call.command().parameters()) {
        const Word word = call.arguments().words[index];
        words[index++] =
            parameter.nameClass == NameClass::None ? word : m_names.ours(parameter.nameClass, word);
    }
    callDriver(call.id(), words.data());
}

void Executor::runPrepared(Call call) {
    PreparedCall prepared(call, m_names, m_device.features());
    if (!prepared.runnable())
        return m_warnings.certain.add(
            fmt::format("{} passes memory whose size is not known, so it is not replayed.",
                        call.command().name));
    if (!m_positions.empty())
        for (const Role role : {Role::Location, Role::BlockIndex})
            if (const auto parameter = call.command().find(role))
                translatePosition(prepared, *parameter);
    if (Programs::handles(call.command()))
        finish(call, prepared, m_programs.run(call, prepared));
    else if (!replace(call, prepared))
        finish(call, prepared, callDriver(prepared.id, prepared.words.data()));
}

// Adapts the call to the player's surfaces and memory. True if nothing is left to run.
bool Executor::replace(Call call, PreparedCall& prepared) {
    const Command& command = call.command();
    Word& last = prepared.words.at(std::max<std::size_t>(command.parameterCount, 1) - 1);
    switch (command.action) {
    case Action::ChooseBuffers:
        return chooseBuffers(call, prepared);
    case Action::Residency:
    case Action::SetHandle:
        m_bindless.translate(call, prepared);
        return false;
    case Action::BufferStorage:
        // What the program wrote through a mapping is replayed with glBufferSubData.
        last |= GL_DYNAMIC_STORAGE_BIT;
        return false;
    case Action::ResultBuffer: {
        prepared.words[0] =
            std::min(std::bit_ceil(prepared.words[0] & 0x7FFFFFFF), maxResultValues);
        std::vector<GLuint>& buffer = m_resultBuffers[prepared.words[0]];
        buffer.resize(prepared.words[0]);
        last = toWord(buffer.data());
        return false;
    }
    default:
        break;
    }
    if (command.has(Trait::Arrays) && command.find("end") &&
        !m_contexts[m_device.place().context].clientArrays.empty())
        dropRange(prepared);
    if (call.id() == Id::glClear && (last & GL_ACCUM_BUFFER_BIT) != 0)
        m_accumulation.clear();
    if (call.id() == Id::glAccum)
        m_accumulation.apply(call.arguments().at(0), call.arguments().at<GLfloat>(1));
    // A query has no counterpart here.
    return call.id() == Id::glAccum || call.arguments().get("identifier") == GL_QUERY;
}

// A pbuffer has one colour buffer, which stands for whichever of the window's was meant.
bool Executor::chooseBuffers(Call call, PreparedCall& prepared) {
    const Command& command = call.command();
    const std::size_t last = command.parameterCount - 1;
    const bool draws = command.has(Trait::ChoosesDrawBuffers);
    bool window = false;
    const auto translate = [&](GLenum buffer) -> GLenum {
        if (!isWindowBuffer(buffer))
            return buffer;
        window = true;
        // What a context reads from at the start says nothing of what the frame does.
        if (draws || !call.is(CallFlag::Hidden))
            m_windowBuffersDrawn.insert(buffer == GL_BACK_LEFT    ? GL_BACK
                                        : buffer == GL_FRONT_LEFT ? GL_FRONT
                                                                  : buffer);
        return GL_BACK;
    };
    const bool single = command.parameters()[last].data == Data::Value;
    if (single)
        prepared.words.at(last) = translate(prepared.words.at(last));
    for (GLuint& buffer : prepared.ownArray(last))
        buffer = translate(buffer);
    if (m_windowBuffersDrawn.size() > 1)
        m_warnings.ifPixelsDiffer.add("The frame uses more than one colour buffer of its window "
                                      "(glDrawBuffer, glReadBuffer); "
                                      "a replay has only one.");
    // Not every driver takes GL_BACK in a list of buffers.
    if (!window || single || !draws || m_device.features().es())
        return false;
    command.find(NameClass::Framebuffer) ? glNamedFramebufferDrawBuffer(0, GL_BACK)
                                         : glDrawBuffer(GL_BACK);
    return true;
}

void Executor::translatePosition(PreparedCall& prepared, std::size_t parameter) {
    const Arguments call = prepared.arguments();
    const GLuint program = programReachedBy(m_device.features(), call);
    const auto moved = m_positions.find({m_device.group(), program});
    if (moved == m_positions.end())
        return;
    const GLenum kind = call.command().find(Role::Location)          ? GL_UNIFORM
                        : call.id == Id::glShaderStorageBlockBinding ? GL_SHADER_STORAGE_BLOCK
                                                                     : GL_UNIFORM_BLOCK;
    if (const auto found = moved->second.find({kind, call.at<GLint>(parameter)});
        found != moved->second.end())
        prepared.words.at(parameter) = toWord(found->second);
}

void Executor::finish(Call call, PreparedCall& prepared, Word result) {
    const Command& command = call.command();
    if (command.action == Action::Delete) {
        forEachName(
            call, [&](NameClass nameClass, GLuint name) { m_names.noteDeleted(nameClass, name); });
    } else if (command.action == Action::TextureView && call.error() == GL_NO_ERROR) {
        m_names.noteView(call.arguments().get("texture"), call.arguments().get("origtexture"));
    } else if (command.action == Action::GetHandle) {
        m_bindless.assign(call, result);
    } else if (const auto made = command.find(Data::NewNames)) {
        const GLuint* next = prepared.ownArray(*made).data();
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            m_names.assign(nameClass, name, *next++);
        });
    } else if (command.result().nameClass == NameClass::Program) {
        m_names.assign(NameClass::Program, call.arguments().result(), result);
    }
}

} // namespace stillframe::gl
