#include "wrappers/gl/capture/tracking/holders.h"

#include "wrappers/gl/capture/tracking/context.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

std::set<GLuint> buffersOfBoundArray(const Features& features) {
    std::set<GLuint> buffers{boundBuffer(GL_ELEMENT_ARRAY_BUFFER)};
    for (GLint index = getInteger(GL_MAX_VERTEX_ATTRIBS); index-- > 0;)
        buffers.insert(query(glGetVertexAttribiv, index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
    if (features.legacy())
        for (const VertexArray& array : readVertexArrays(features, Arrays::Enabled))
            buffers.insert(array.buffer);
    buffers.erase(0);
    return buffers;
}

std::shared_ptr<const NamelessBuffer> keep(GLuint buffer) {
    NamelessBuffer kept{buffer, newStandInName()};
    const GLuint before = getInteger(GL_VERTEX_ARRAY_BINDING);
    glGenVertexArrays(1, &kept.keeper);
    glBindVertexArray(kept.keeper);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindVertexArray(before);
    return std::make_shared<NamelessBuffer>(kept);
}

void keepStorageOfViews(Context& context, GLuint texture) {
    ShareGroup& group = *context.group;
    const HiddenCalls hidden(context);
    NamelessStorage storage{findTextureTarget(texture)};
    if (storage.target == 0)
        return;
    const ScopedTexture bound(storage.target, texture);
    storage.levels = readTextureLevels(storage.target, context.features().es());
    storage.fixedSampleLocations =
        query(glGetTexLevelParameteriv, storage.target, 0, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS);
    const GLuint standIn = newStandInName();
    group.namelessStorage[standIn] = std::move(storage);
    for (auto& [view, root] : group.viewRoots)
        root = root == texture ? standIn : root;
}

void deletingTexture(Context& context, GLuint name) {
    ShareGroup& group = *context.group;
    const auto isViewed = [&](GLuint root) {
        return std::ranges::any_of(group.viewRoots, [&](auto view) { return view.second == root; });
    };
    group.textureBuffers.erase(name);
    if (const auto view = group.viewRoots.extract(name); view && !isViewed(view.mapped()))
        group.namelessStorage.erase(view.mapped());
    if (isViewed(name) && !context.openList)
        keepStorageOfViews(context, name);
    std::erase_if(group.viewRoots, [&](auto view) { return view.second == name; });
}

} // namespace

GLuint newStandInName() {
    static std::atomic<GLuint> count;
    return 0xF0000000 + ++count % 0x0F000000;
}

GLuint framebufferReachedBy(Arguments call) {
    if (call.command().find(NameClass::Framebuffer))
        return call.at(0);
    return getInteger(call.at(0) == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                        : GL_DRAW_FRAMEBUFFER_BINDING);
}

Holders::BuffersByName Holders::buffersOf(GLuint array) const {
    const auto found = m_nameless.find(array);
    return found == m_nameless.end() ? BuffersByName() : found->second;
}

void Holders::attached(Context& context, Arguments call) {
    const Command& command = call.command();
    if (command.has(Trait::ArrayState | Trait::BindsBuffer))
        return command.parameterCount == 1 ? arrayBound(call.at(0)) : bufferAttached(call);
    if (!command.has(Trait::WritesBuffer))
        return imageAttached(call);
    const GLuint texture = textureReachedBy(call);
    const std::lock_guard lock(context.group->mutex);
    context.group->textureBuffers[texture] = {call.get(NameClass::Buffer)};
}

void Holders::bufferAttached(Arguments call) {
    const bool named = call.command().find(NameClass::VertexArray).has_value();
    if (named ? ignoresArray(call.at(0)) : m_ignoresBound)
        return;
    const GLuint array = named ? call.at(0) : getInteger(GL_VERTEX_ARRAY_BINDING);
    if (array != 0)
        m_changedArrays.insert(array);
    if (const auto held = m_nameless.find(array); held != m_nameless.end()) {
        // The name now stands for another buffer.
        const auto parameter = call.command().find(NameClass::Buffer);
        if (!parameter)
            held->second.erase(boundBuffer(GL_ARRAY_BUFFER));
        else if (call.command().parameters()[*parameter].data == Data::Value)
            held->second.erase(call.at(*parameter));
        else if (const auto* names = call.at<const GLuint*>(*parameter))
            for (GLsizei at = 0; at < call.get<GLsizei>(Role::Count); ++at)
                held->second.erase(names[at]);
        if (!held->second.empty())
            return;
        m_nameless.erase(held);
    }
    m_ignored.insert(array);
    m_ignoresBound = m_ignoresBound || !named;
}

void Holders::imageAttached(Arguments call) {
    const NameClass nameClass =
        call.command().find(NameClass::Texture) ? NameClass::Texture : NameClass::Renderbuffer;
    const GLuint framebuffer = framebufferReachedBy(call);
    const AttachedImage image{nameClass, call.get(nameClass)};
    if (call.at(1) != GL_DEPTH_STENCIL_ATTACHMENT)
        m_images[{framebuffer, call.at(1)}] = image;
    else
        m_images[{framebuffer, GL_DEPTH_ATTACHMENT}] =
            m_images[{framebuffer, GL_STENCIL_ATTACHMENT}] = image;
}

void Holders::forgetArray(GLuint array) {
    if (const auto buffers = m_buffersOfArray.extract(array))
        for (const GLuint buffer : buffers.mapped())
            m_arraysOfBuffer.erase({buffer, array});
    m_ignored.erase(array);
}

// The bound one stays as changed: a deletion takes the buffer out of it.
void Holders::readChangedArrays(const Features& features) {
    const GLuint bound = getInteger(GL_VERTEX_ARRAY_BINDING);
    const ScopeExit rebind([&] { glBindVertexArray(bound); });
    std::erase_if(m_changedArrays, [&](GLuint array) {
        if (array == bound)
            return false;
        forgetArray(array);
        if (!glIsVertexArray(array))
            return true;
        glBindVertexArray(array);
        const std::set<GLuint>& buffers = m_buffersOfArray[array] = buffersOfBoundArray(features);
        for (const GLuint buffer : buffers)
            m_arraysOfBuffer.insert({buffer, array});
        if (const auto held = m_nameless.find(array); held != m_nameless.end())
            std::erase_if(held->second,
                          [&](const auto& one) { return !buffers.contains(one.first); });
        return true;
    });
}

void Holders::deletingBuffer(Context& context, GLuint name) {
    auto& textures = context.group->textureBuffers;
    const auto showsIt = [&](const auto& texture) {
        return texture.second.name == name && !texture.second.nameless;
    };
    const auto firstHolder = [&] { return m_arraysOfBuffer.lower_bound({name, 0}); };
    const auto isHolder = [&](auto at) {
        return at != m_arraysOfBuffer.end() && at->first == name;
    };
    if (m_changedArrays.empty() && !isHolder(firstHolder()) &&
        std::ranges::none_of(textures, showsIt))
        return;
    const GLuint bound = getInteger(GL_VERTEX_ARRAY_BINDING);
    // The usual program that deletes buffers at every frame has one vertex array.
    if (m_changedArrays.size() == m_changedArrays.count(bound) && m_buffersOfArray.empty() &&
        textures.empty())
        return;
    const HiddenCalls hidden(context);
    if (!glIsBuffer(name))
        return;
    readChangedArrays(context.features());
    std::shared_ptr<const NamelessBuffer> kept;
    const auto share = [&] { return kept ? kept : kept = m_buffers.emplace_back(keep(name)); };
    for (auto holder = firstHolder(); isHolder(holder); ++holder) {
        if (holder->second == bound)
            m_changedArrays.insert(bound);
        else if (!m_nameless[holder->second].contains(name))
            m_nameless[holder->second][name] = share();
    }
    for (auto& texture : textures)
        if (showsIt(texture))
            texture.second.nameless = share();
}

void Holders::deletingImage(Context& context, NameClass nameClass, GLuint name) {
    std::map<std::tuple<GLint, GLenum, GLint>, GLuint> standIns; // by level, face and layer
    for (auto& [place, image] : m_images) {
        if (image.nameClass != nameClass || image.name != name || image.standIn != 0)
            continue;
        const HiddenCalls hidden(context);
        const auto [framebuffer, point] = place;
        if (!glIsFramebuffer(framebuffer) ||
            GLint(framebuffer) == getInteger(GL_DRAW_FRAMEBUFFER_BINDING) ||
            GLint(framebuffer) == getInteger(GL_READ_FRAMEBUFFER_BINDING)) {
            image = {};
            continue;
        }
        const ScopedFramebuffer bound(context.features(), GL_DRAW_FRAMEBUFFER, framebuffer);
        const Attachment attached = readAttachment(context.features(), bound.target(), point);
        const auto [size, format] = describeImage(attached);
        if (attached.name != name || attached.layered || size.area() == 0)
            continue;
        GLuint& standIn = standIns[{attached.level, attached.face, attached.layer}];
        image.standIn = standIn = standIn != 0 ? standIn : newStandInName();
        image.format = {size, format, getInteger(GL_SAMPLES)};
    }
}

void Holders::releaseUnheld() {
    const auto release = [](const std::shared_ptr<const NamelessBuffer>& buffer) {
        if (buffer.use_count() == 1)
            glDeleteVertexArrays(1, &buffer->keeper);
        return buffer.use_count() == 1;
    };
    // Most are held only until their vertex array is deleted too, a moment later.
    while (!m_buffers.empty() && release(m_buffers.back()))
        m_buffers.pop_back();
    // The others are looked at so seldom that each deletion pays for only a few.
    if (++m_deletionsSinceRelease * 16 >= m_buffers.size()) {
        std::erase_if(m_buffers, release);
        m_deletionsSinceRelease = 0;
    }
}

void Holders::deleting(Context& context, NameClass nameClass, GLuint name) {
    // An open list would take in our own calls.
    const bool mayAsk = name != 0 && !context.openList;
    if (nameClass == NameClass::VertexArray) {
        forgetArray(name);
        m_changedArrays.erase(name);
        m_nameless.erase(name);
    } else if (nameClass == NameClass::Framebuffer) {
        m_images.erase(m_images.lower_bound({name, 0}), m_images.upper_bound({name, ~GLenum{0}}));
    } else if (nameClass == NameClass::Buffer && mayAsk) {
        deletingBuffer(context, name);
    } else if ((nameClass == NameClass::Texture || nameClass == NameClass::Renderbuffer) &&
               mayAsk) {
        deletingImage(context, nameClass, name);
    }
    if (nameClass == NameClass::Texture)
        deletingTexture(context, name);
    releaseUnheld();
}

} // namespace stillframe::gl
