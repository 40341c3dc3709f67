// Which objects a call of the frame changes, so that only those are made again for the next replay.
#include "wrappers/gl/replay/object_store.h"

namespace stillframe::gl {
namespace {

constexpr GLuint maxDeletedLists = 1U << 20;

bool changesVertexArray(Arguments call) {
    const Command& command = call.command();
    return call.id == Id::sfVertexArray ||
           (command.has(Trait::BindsBuffer) && call.get(Role::Target) == GL_ELEMENT_ARRAY_BUFFER) ||
           (command.has(Trait::ArrayState) && command.action != Action::Delete &&
            !command.has(Trait::BindsVertexArray));
}

// Whether the call changes the objects of that class that it names.
bool writesNamed(Arguments call, NameClass nameClass) {
    const Command& command = call.command();
    if (command.action == Action::Create || command.action == Action::Delete)
        return true;
    switch (nameClass) {
    case NameClass::Buffer:
        return command.has(Trait::WritesBuffer) ||
               (command.has(Trait::BindsBuffer) && gpuWritesTo(call.get(Role::Target)));
    case NameClass::Texture:
        return command.has(Trait::WritesTexture) && call.get("access") != GL_READ_ONLY;
    case NameClass::Renderbuffer:
        return command.has(Trait::WritesRenderbuffer);
    case NameClass::Program:
        return command.has(Trait::WritesProgram);
    case NameClass::AssemblyProgram:
        return command.has(Trait::WritesAssemblyProgram);
    case NameClass::List:
        return command.action == Action::NewList;
    case NameClass::VertexArray:
        return changesVertexArray(call);
    case NameClass::Sampler:
        return false;
    default:
        return true;
    }
}

// What the call changes through a binding.
void noteBound(Arguments call, Names& names, Changes& changes) {
    const Command& command = call.command();
    const auto note = [&](NameClass nameClass, auto findOurs) {
        if (!command.find(nameClass) && !command.find(NameClass::ByTarget))
            changes.written.insert(names.keyOf(nameClass, names.programs(nameClass, findOurs())));
    };
    if (command.has(Trait::WritesTexture))
        note(NameClass::Texture, [&] { return textureReachedBy(call); });
    if (command.has(Trait::WritesBuffer))
        note(NameClass::Buffer, [&] { return boundBuffer(call.get(Role::Target)); });
    if (command.has(Trait::WritesRenderbuffer))
        note(NameClass::Renderbuffer, [] { return getInteger(GL_RENDERBUFFER_BINDING); });
    if (changesVertexArray(call))
        note(NameClass::VertexArray, [] { return getInteger(GL_VERTEX_ARRAY_BINDING); });
    if (command.has(Trait::WritesAssemblyProgram))
        note(NameClass::AssemblyProgram, [&] {
            return query(glGetProgramivARB, call.get(Role::Target), GL_PROGRAM_BINDING_ARB);
        });
}

// Making a large buffer again would take most of a jump's time.
bool notePatch(Arguments call, Names& names, const ObjectStore& store, Changes& changes) {
    constexpr std::array ids{Id::glBufferSubData, Id::glBufferSubDataARB, Id::glNamedBufferSubData,
                             Id::sfBufferWrite};
    if (std::ranges::count(ids, call.id) == 0)
        return false;
    const ObjectKey buffer = names.bufferOf(call);
    if (!store.existedAtStart(buffer))
        return false;
    const Changes::Stretch stretch = stretchWrittenBy(call);
    Changes::widen(changes.patched.try_emplace(buffer, stretch).first->second, stretch);
    return true;
}

} // namespace

Changes::Stretch stretchWrittenBy(Arguments call) {
    const auto tame = [&](std::size_t at) {
        return std::clamp<GLint64>(call.at<GLint64>(at), 0, INT64_MAX / 4);
    };
    return {tame(1), tame(1) + tame(2)};
}

void noteChanges(Call call, Names& names, const ObjectStore& store, Changes& changes) {
    const Arguments arguments = call.arguments();
    const Command& command = call.command();
    if (call.is(CallFlag::Skipped) || command.has(Trait::InPrimitive) ||
        notePatch(arguments, names, store, changes))
        return;
    forEachName(call, [&](NameClass nameClass, GLuint name) {
        const ObjectKey key = names.keyOf(nameClass, name);
        if (name == 0)
            return;
        // An object that has been given a handle takes no more parameters.
        const bool freezes = command.action == Action::GetHandle && !call.is(CallFlag::Hidden);
        const bool written =
            freezes || writesNamed(arguments, nameClass) || !store.existedAtStart(key);
        (written ? changes.written : changes.mentioned).insert(key);
    });
    noteBound(arguments, names, changes);
    if (command.action == Action::DeleteLists)
        for (GLuint offset = 0; offset < std::min(arguments.at(1), maxDeletedLists); ++offset)
            if (const ObjectKey key = names.keyOf(NameClass::List, arguments.at(0) + offset);
                store.existedAtStart(key))
                changes.written.insert(key);
    changes.callsLists |= command.action == Action::CallList;
    changes.listsWriteTextures |=
        command.has(Trait::WritesTexture) && getInteger(GL_LIST_INDEX) != 0;
}

} // namespace stillframe::gl
