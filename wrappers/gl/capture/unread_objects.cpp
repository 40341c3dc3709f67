#include "wrappers/gl/capture/unread_objects.h"

#include "wrappers/gl/calls/call_names.h"
#include "wrappers/gl/capture/native.h"
#include "wrappers/inject/clock.h"
#include "wrappers/inject/own_time.h"

namespace stillframe::gl {
namespace {

bool mayWait(NameClass nameClass) {
    return nameClass == NameClass::Buffer || nameClass == NameClass::Texture;
}

bool holdsOthers(NameClass nameClass) {
    return nameClass == NameClass::VertexArray || nameClass == NameClass::Framebuffer;
}

// Whether a texture can be bound for a moment, with nothing left changed.
bool canRebind(const Context& context, GLenum target) {
    if (context.openList)
        return false;
    const GLuint bound = boundTexture(target);
    return bound == 0 || glIsTexture(bound);
}

} // namespace

void UnreadObjects::add(Context& owner, const BufferSizes& buffers,
                        const TextureOutlines& textures) {
    for (const auto& [name, size] : buffers)
        m_waiting[{owner.group->id, NameClass::Buffer, name}].size = size;
    for (const auto& [name, outline] : textures)
        m_waiting[{owner.group->id, NameClass::Texture, name}] = {0, outline,
                                                                  owner.features().profile};
}

void UnreadObjects::reach(const Context& context, NameClass nameClass, GLuint name) {
    if (mayWait(nameClass)) {
        m_reached.insert(m_waiting.extract({context.group->id, nameClass, name}));
    } else if (holdsOthers(nameClass)) {
        if (const auto held = m_held.extract({context.id, nameClass, name}))
            for (const Key& key : held.mapped())
                m_reached.insert(m_waiting.extract(key));
    }
}

void UnreadObjects::followObjects(const Context& context, ByteView calls) {
    for (const Call call : CallRange(calls)) {
        const Arguments arguments = call.arguments();
        if (call.id() == Id::sfSection)
            m_section = {arguments.at(0), arguments.at<NameClass>(1), arguments.at(2)};
        if (empty())
            continue;
        const NameClass holder = std::get<NameClass>(m_section);
        forEachName(call, [&](NameClass nameClass, GLuint name) {
            const Key key{context.group->id, nameClass, name};
            if (!mayWait(nameClass) || key == m_section)
                return;
            if (holdsOthers(holder) && std::get<2>(m_section) != 0)
                m_held[m_section].insert(key);
            else
                reach(context, nameClass, name);
        });
    }
}

void UnreadObjects::followFrame(const Context& context, ByteView calls) {
    for (const Call call : CallRange(calls))
        forEachName(call,
                    [&](NameClass nameClass, GLuint name) { reach(context, nameClass, name); });
}

void UnreadObjects::foresee(const Context& context, Arguments call) {
    const Command& command = call.command();
    for (std::size_t index = 0; index < command.parameterCount; ++index) {
        const Parameter& parameter = command.parameters()[index];
        if (parameter.data == Data::Value) {
            reach(context, nameClassOf(call, index), call.at(index));
        } else if (command.action == Action::Delete && mayWait(parameter.nameClass)) {
            // What holds it may keep it alive, but no name will reach it again.
            const auto* names = call.at<const GLuint*>(index);
            for (GLsizei at = 0; names != nullptr && at < call.get<GLsizei>(Role::Count); ++at)
                reach(context, parameter.nameClass, names[at]);
        }
    }
}

void UnreadObjects::read(Context& context, Snapshot& out, const Key& key, const Unread& unread) {
    const auto [group, nameClass, name] = key;
    const GLenum target = unread.outline.target;
    // A context that had not joined the frame may have deleted it.
    if (!(nameClass == NameClass::Buffer ? glIsBuffer(name) : glIsTexture(name))) {
        leaveOut(out, key, unread);
        out.missing(nameClass, name, "another context deleted it before it could be read");
    } else if (nameClass == NameClass::Buffer) {
        out.section(group, nameClass, name, SectionPart::Storage);
        const ScopedBuffer bound(GL_ARRAY_BUFFER, name);
        writeBufferContents(out, context.features(), GL_ARRAY_BUFFER, name, unread.size);
    } else if (context.features().profile == unread.profile && canRebind(context, target)) {
        writeLateTexture(out, context.features(), group, target, name);
    } else {
        HelperContext helper(context, context.native.drawSurface);
        writeLateTexture(out, helper.blitter().features(), group, target, name);
    }
}

void UnreadObjects::readReached(Context& context, Snapshot& out) {
    if (m_reached.empty() || context.inPrimitive)
        return;
    inject::OwnTime::beforeReading(glFinish);
    const inject::ClockFreeze freeze;
    const HiddenCalls hidden(context);
    std::erase_if(m_reached, [&](const auto& entry) {
        if (std::get<0>(entry.first) != context.group->id)
            return false;
        read(context, out, entry.first, entry.second);
        out.send(); // by itself, so that another snapshot's block of it is the same
        return true;
    });
}

void UnreadObjects::leaveOut(Snapshot& out, const Key& key, const Unread& unread) {
    const auto [group, nameClass, name] = key;
    out.append(unread.outline.calls);
    out.section(group, nameClass, name, SectionPart::Storage);
    out.add(nameClass == NameClass::Buffer ? Id::sfLeftOut : Id::sfPixelsLeftOut, name);
}

void UnreadObjects::writeOutlines(std::uint32_t group, Snapshot& out) const {
    for (const auto* objects : {&m_waiting, &m_reached})
        for (const auto& [key, unread] : *objects)
            if (std::get<0>(key) == group)
                leaveOut(out, key, unread);
    out.send();
}

} // namespace stillframe::gl
