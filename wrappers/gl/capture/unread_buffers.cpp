#include "wrappers/gl/capture/unread_buffers.h"

#include "wrappers/common/clock.h"
#include "wrappers/gl/calls/call_names.h"

namespace stillframe::gl {

void UnreadBuffers::add(const ShareGroup& group, const BufferSizes& buffers) {
    for (const auto& [name, size] : buffers)
        m_sizes[{group.id, name}] = size;
}

void UnreadBuffers::reach(const Context& context, NameClass nameClass, GLuint name) {
    std::set<GLuint> buffers;
    if (nameClass == NameClass::Buffer)
        buffers = {name};
    else if (nameClass != NameClass::VertexArray)
        return;
    else if (auto held = m_heldByArrays.extract({context.id, name}))
        buffers = std::move(held.mapped());
    for (const GLuint buffer : buffers)
        m_reached.insert(m_sizes.extract({context.group->id, buffer}));
}

void UnreadBuffers::followObjects(const Context& context, ByteView calls) {
    for (const Call call : CallRange(calls)) {
        if (call.id() == Id::sfSection) {
            m_sectionClass = call.arguments().at<NameClass>(1);
            m_sectionName = call.arguments().at(2);
        }
        if (m_sectionClass == NameClass::Buffer || empty())
            continue;
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            if (nameClass == NameClass::Buffer && m_sectionClass == NameClass::VertexArray &&
                m_sectionName != 0)
                m_heldByArrays[{context.id, m_sectionName}].insert(name);
            else if (nameClass == NameClass::Buffer)
                reach(context, nameClass, name);
        });
    }
}

void UnreadBuffers::followFrame(const Context& context, ByteView calls) {
    for (const Call call : CallRange(calls))
        forEachName(call,
                    [&](NameClass nameClass, GLuint name) { reach(context, nameClass, name); });
}

void UnreadBuffers::foresee(const Context& context, Arguments call) {
    const Command& command = call.command();
    if (command.action == Action::Delete && command.find(NameClass::Buffer)) {
        // A vertex array may keep it alive, but no name will reach it again.
        const auto* names = call.get<const GLuint*>(NameClass::Buffer);
        for (GLsizei at = 0; names != nullptr && at < call.get<GLsizei>(Role::Count); ++at)
            reach(context, NameClass::Buffer, names[at]);
    }
    for (std::size_t index = 0; index < command.parameterCount; ++index)
        if (const Parameter& parameter = command.parameters()[index]; parameter.data == Data::Value)
            reach(context, parameter.nameClass, call.at(index));
}

void UnreadBuffers::readReached(Context& context, Snapshot& out) {
    if (m_reached.empty() || context.inPrimitive)
        return;
    const common::ClockFreeze freeze;
    const Probe probe(context);
    std::erase_if(m_reached, [&](const auto& entry) {
        const auto [group, name] = entry.first;
        if (group != context.group->id)
            return false;
        out.section(group, NameClass::Buffer, name, SectionPart::Storage);
        // A context that had not joined the frame may have deleted it.
        if (glIsBuffer(name))
            writeBufferContents(out, context.features(), name, entry.second);
        else
            out.add(Id::sfLeftOut, name);
        return true;
    });
    out.send();
}

void UnreadBuffers::writeLeftOut(Snapshot& out) const {
    for (const auto* buffers : {&m_sizes, &m_reached}) {
        for (const auto& [key, size] : *buffers) {
            out.section(key.first, NameClass::Buffer, key.second, SectionPart::Storage);
            out.add(Id::sfLeftOut, key.second);
        }
    }
    out.send();
}

} // namespace stillframe::gl
