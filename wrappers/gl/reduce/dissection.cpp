#include "wrappers/gl/reduce/dissection.h"

#include "wrappers/gl/calls/sizes.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::noStep;

protocol::Topology topologyOf(GLenum mode) {
    switch (mode) {
    case GL_POINTS:
        return protocol::pointList;
    case GL_LINES:
        return protocol::lineList;
    case GL_LINE_STRIP:
        return protocol::lineStrip;
    case GL_TRIANGLES:
        return protocol::triangleList;
    case GL_TRIANGLE_STRIP:
    case GL_QUAD_STRIP:
        return protocol::triangleStrip;
    case GL_TRIANGLE_FAN:
    case GL_POLYGON:
        return protocol::triangleFan;
    case GL_QUADS:
        return {4};
    default:
        return protocol::anyFirstElements;
    }
}

bool bindsOwnObject(Call call) {
    return call.id() == Id::glBindTexture || call.id() == Id::glUseProgram ||
           call.id() == Id::glBindProgramARB;
}

} // namespace

void Dissection::survey() {
    std::uint32_t context = 0;
    for (std::size_t at = 0; at < m_draft.m_entries.size(); ++at) {
        const Call call = m_draft.m_entries[at].call;
        if (call.id() == Id::sfSection || call.id() == Id::sfUseContext)
            context = m_draft.contextOf(call.arguments().at(0));
        m_computesListNames |= call.id() == Id::glCallLists;
        m_changesPrograms |=
            at >= m_draft.m_firstOfFrames && call.command().has(Trait::WritesProgram);
        if (isCommand(call, Id::glObjectLabel))
            forEachName(call, [&](NameClass nameClass, GLuint name) {
                m_draft.m_labels.try_emplace(m_draft.keyOf(context, nameClass, name), call.text(3));
            });
    }
    for (std::size_t frame = 0; frame <= m_draft.frame(); ++frame)
        for (const WrittenObject& object : m_draft.file().ending(frame).written)
            m_written.insert({object.shareGroup, NameClass(object.nameClass), object.name});
}

void Dissection::run() {
    survey();
    for (; m_at < m_draft.m_firstOfFrames; ++m_at)
        addToObject();
    m_contexts.clear();
    m_object = {};
    m_context = 0;
    for (; m_at < m_draft.m_entries.size(); ++m_at)
        addToFrame();
    for (const auto& [user, key] : m_uses)
        if (const auto found = m_objects.find(key);
            found != m_objects.end() && found->second != step(user).owner)
            step(user).needs.push_back(found->second);
}

player::StepId Dissection::add(Kind kind, StepId owner) {
    const StepId id =
        m_draft.addStep({.kind = kind, .owner = owner, .frame = m_frame, .pass = m_pass});
    if (m_use != noStep)
        step(id).needs.push_back(m_use);
    join(id);
    noteContents(id);
    return id;
}

void Dissection::join(StepId id) {
    m_draft.m_entries[m_at].step = id;
    forEachName(call(), [&](NameClass nameClass, GLuint name) {
        if (name != 0)
            m_uses.emplace_back(id, m_draft.keyOf(m_context, nameClass, name));
    });
}

// With `end` at 0, it goes as far as its glEnd, if it has one.
player::StepId Dissection::addDraw(StepId owner, std::size_t end) {
    const Call first = call();
    const Command& command = first.command();
    const Arguments arguments = first.arguments();
    const StepId id = add(Kind::Draw, owner);
    protocol::DrawSize size{id, 0, topologyOf(arguments.get("mode"))};
    const auto goesOn = [&] {
        if (end != 0 || m_at + 1 == m_draft.m_entries.size())
            return m_at + 1 < end;
        const Call next = m_draft.m_entries[m_at + 1].call;
        return command.action == Action::Begin && call().command().action != Action::End &&
               next.command().has(Trait::InPrimitive);
    };
    while (goesOn()) {
        ++m_at;
        join(id);
        size.elements += call().command().purpose == Purpose::SetPosition ? 1 : 0;
    }
    if (command.has(Trait::Arrays) && !command.find(Data::IndexLists)) {
        size.elements = std::max(arguments.get<GLsizei>(Role::Count), 0);
        size.instances = std::max(arguments.get<GLsizei>(Role::Instances, 1), 0);
        if (command.find(Role::Counts) || command.find(Data::Indirect))
            size.topology = protocol::anyFirstElements;
    }
    if (isReplayed(first) && (size.elements > 1 || size.instances > 1))
        m_draft.m_list.sizes.push_back(size);
    return id;
}

void Dissection::addInList(StepId owner) {
    const Command& command = call().command();
    if (command.has(Trait::Draw) || command.action == Action::Begin) {
        addDraw(owner, 0);
        return;
    }
    // The arrays of a draw in a list lie between calls of our own.
    const bool isNeeded =
        command.has(Trait::Pseudo | Trait::Immediate) || command.action == Action::End;
    if (call().id() == Id::sfVertexArray)
        m_draft.m_entries[m_at].arrayData =
            call().block(command.parameterCount - 1).value_or(ByteView());
    add(isNeeded ? Kind::Fixed : Kind::State, owner);
}

void Dissection::addSetting(StepId owner) {
    const bool isNew = m_changedInObject.count(context().bound.slotOf(call()).id) == 0;
    const bool idle = isNew && m_defaults.sets(m_context, call());
    if (!idle)
        m_changedInObject.insert(context().bound.slotOf(call()).id);
    const StepId id = add(Kind::State, owner);
    step(id).idle = idle;
    if (m_binding != noStep)
        step(id).needs.push_back(m_binding);
}

void Dissection::addToObject() {
    const Command& command = call().command();
    const Arguments arguments = call().arguments();
    if (call().id() == Id::sfSection) {
        const ObjectKey key{arguments.at(0), arguments.at<NameClass>(1), arguments.at(2)};
        if (std::exchange(m_object, key) != key)
            m_changedInObject.clear();
        m_context = m_draft.contextOf(key.scope);
        m_part = arguments.at<SectionPart>(3);
        m_binding = noStep;
        m_isLinked = false;
        const bool mayBeReached =
            key.name == 0 || (key.nameClass == NameClass::List && m_computesListNames);
        if (m_objects.contains(key))
            join(m_objects[key]);
        else
            m_objects[key] = add(mayBeReached ? Kind::Object : Kind::Needed);
        return;
    }
    const StepId owner = m_objects[m_object];
    if (m_object.nameClass == NameClass::List)
        return addInList(owner);
    context().bound.follow(call());
    m_isLinked |= command.action == Action::Link;
    if (bindsOwnObject(call()) && (m_part == SectionPart::Values || m_object.name == 0)) {
        m_binding = add(Kind::Needed);
    } else if (call().id() == Id::glTexBuffer && m_object.name == 0 && arguments.at(2) == 0) {
        return;
    } else if (call().id() == Id::glAttachShader && m_isLinked) {
        // Only another link would need it.
        step(add(Kind::State, owner)).idle = !m_changesPrograms;
    } else if (call().id() != Id::glObjectLabel && !command.has(Trait::BindsVertexArray) &&
               (m_part == SectionPart::Values || m_object.nameClass == NameClass::VertexArray)) {
        addSetting(owner);
    } else {
        m_changedInObject.insert(context().bound.slotOf(call()).id);
        if (const StepId id = add(Kind::Fixed, owner); m_binding != noStep)
            step(id).needs.push_back(m_binding);
    }
}

// Labels may be stripped, so they are not told.
std::string Dissection::titleOf(NameClass nameClass, GLuint name) {
    return fmt::format("{} {}", nameOf(nameClass), name);
}

std::string Dissection::nameOfData() {
    const Command& command = call().command();
    const Arguments arguments = call().arguments();
    if (call().id() == Id::sfPaint)
        return titleOf(std::min(arguments.at<NameClass>(0), NameClass::Surface), arguments.at(1));
    if (m_object.nameClass != NameClass::None)
        return titleOf(std::min(m_object.nameClass, NameClass::Surface), m_object.name);
    if (command.has(Trait::WritesTexture))
        return titleOf(NameClass::Texture,
                       arguments.get(NameClass::Texture,
                                     context().bound.texture(arguments.get(Role::Target))));
    if (command.has(Trait::WritesBuffer))
        return titleOf(
            NameClass::Buffer,
            arguments.get(NameClass::Buffer, context().bound.buffer(arguments.get(Role::Target))));
    return call().id() == Id::sfVertexArray ? "vertices in the program's memory"
                                            : std::string(command.name);
}

void Dissection::noteContents(StepId id) {
    const Command& command = call().command();
    const Arguments arguments = call().arguments();
    const std::optional<std::string> source = shaderSourceOf(call());
    if (source || command.action == Action::ShaderBinary ||
        isCommand(call(), Id::glProgramBinary)) {
        const std::string owner =
            m_object.nameClass != NameClass::None ? nameOfData() : "the frame";
        m_draft.m_list.shaders.push_back({id, fmt::format("{} in {}", command.name, owner),
                                          source ? source->size() : arguments.get(Role::Length)});
        return;
    }
    const std::optional<std::size_t> parameter = dataParameterOf(call());
    if (!parameter || !isReplayed(call()))
        return;
    protocol::StepData data{
        id, "", call().block(*parameter).value_or(m_draft.m_entries[m_at].arrayData).size()};
    if (data.size == 0)
        return;
    data.name = nameOfData();
    data.isOfTarget = m_object.nameClass == NameClass::Texture && m_written.contains(m_object);
    if (call().id() == Id::sfPaint) {
        const std::size_t pixels = std::size_t(arguments.at(6)) * arguments.at(7);
        data.texelBytes =
            data.size < pixels ? data.size : data.size / std::max<std::size_t>(pixels, 1);
        data.rowBytes = data.size < pixels ? 0 : std::size_t(data.texelBytes) * arguments.at(6);
        data.isOfTarget = true;
    } else if (command.parameters()[*parameter].data == Data::Image) {
        const ImageShape shape = imageShape(arguments);
        data.texelBytes = shape.pixelBits / 8;
        data.rowBytes = shape.rowSize();
    } else if (command.parameters()[*parameter].data == Data::Compressed) {
        data.texelBytes = data.size % 16 == 0 ? 16 : 8; // one block, or two
    }
    m_draft.m_list.data.push_back(std::move(data));
}

} // namespace stillframe::gl
