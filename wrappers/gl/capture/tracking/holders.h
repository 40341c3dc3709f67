// What a context's vertex arrays and framebuffers hold. An object that is deleted lives on in them
// with no name, yet GL still reports the old one, which may be another object's by then. So each
// deletion is looked at while the name is good. On the context's thread.
#pragma once

#include "wrappers/gl/capture/tracking/name_set.h"
#include "wrappers/gl/state/blitter.h"
#include "wrappers/gl/state/texture_levels.h"

#include <memory>

namespace stillframe::gl {

struct Context;

// A capture gives each such object a name that no driver hands out.
GLuint newStandInName();

struct NamelessBuffer {
    GLuint oldName = 0;
    GLuint standIn = 0;
    GLuint keeper = 0; // a vertex array of ours, as whose index buffer it can still be read
};

struct AttachedImage {
    NameClass nameClass = NameClass::None;
    GLuint name = 0;
    GLuint standIn = 0; // once it is deleted
    ImageFormat format;
};

// The storage of views whose texture is deleted.
struct NamelessStorage {
    GLenum target = 0;
    std::vector<TextureLevel> levels;
    GLint fixedSampleLocations = GL_TRUE;
};

class Holders {
public:
    using BuffersByName = std::map<GLuint, std::shared_ptr<const NamelessBuffer>>;

    // Programs attach buffers at every draw, so only the first time since a deletion is followed.
    bool ignoresBoundArray() const { return m_ignoresBound; }
    bool ignoresArray(GLuint array) const { return m_ignored.surelyContains(array); }
    void arrayBound(GLuint array) { m_ignoresBound = ignoresArray(array); }

    // After a call that has the trait Attaches, or binds an index buffer.
    void attached(Context& context, Arguments call);
    // Before the driver gets the deletion. Under the share group's mutex.
    void deleting(Context& context, NameClass nameClass, GLuint name);

    const std::vector<std::shared_ptr<const NamelessBuffer>>& buffers() const { return m_buffers; }
    BuffersByName buffersOf(GLuint array) const;
    const std::map<std::pair<GLuint, GLenum>, AttachedImage>& images() const { return m_images; }

private:
    void bufferAttached(Arguments call);
    void imageAttached(Arguments call);
    void readChangedArrays(const Features& features);
    void forgetArray(GLuint array);
    void deletingBuffer(Context& context, GLuint name);
    void deletingImage(Context& context, NameClass nameClass, GLuint name);
    void releaseUnheld();

    bool m_ignoresBound = true;
    NameSet m_ignored;
    std::set<GLuint> m_changedArrays;
    std::map<GLuint, std::set<GLuint>> m_buffersOfArray;
    std::set<std::pair<GLuint, GLuint>> m_arraysOfBuffer; // the buffer first
    std::map<GLuint, BuffersByName> m_nameless;           // by vertex array
    std::vector<std::shared_ptr<const NamelessBuffer>> m_buffers;
    std::size_t m_deletionsSinceRelease = 0;
    std::map<std::pair<GLuint, GLenum>, AttachedImage> m_images; // by framebuffer and point
};

// The framebuffer that a call attaches to, by name or through a binding.
GLuint framebufferReachedBy(Arguments call);

} // namespace stillframe::gl
