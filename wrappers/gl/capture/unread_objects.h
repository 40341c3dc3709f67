// Large buffers and textures that are read only once the frame can reach them. Games hold a whole
// level, and a frame uses little of it. Such an object cannot change before a call names it, or a
// vertex array or framebuffer that holds it, so it is then still as it was at the frame's start.
// Used under the recording's lock.
#pragma once

#include "wrappers/gl/capture/snapshot/snapshot.h"

namespace stillframe::gl {

class UnreadObjects {
public:
    void add(Context& owner, const BufferSizes& buffers, const TextureOutlines& textures);
    bool empty() const { return m_waiting.empty() && m_reached.empty(); }

    // These note what has come within reach: through the stored calls of objects or of the frame,
    // or through a call of the program's that is about to run.
    void followObjects(const Context& context, ByteView calls);
    void followFrame(const Context& context, ByteView calls);
    void foresee(const Context& context, Arguments call);
    // With that context current.
    void readReached(Context& context, Snapshot& out);

    // Of that share group. They hold for whatever is never read.
    void writeOutlines(std::uint32_t group, Snapshot& out) const;

private:
    using Key = std::tuple<std::uint32_t, NameClass, GLuint>; // in a share group or a context
    struct Unread {
        GLint64 size = 0;       // of a buffer
        TextureOutline outline; // of a texture
        Profile profile{};      // of the context that found it
    };

    void reach(const Context& context, NameClass nameClass, GLuint name);
    static void read(Context& context, Snapshot& out, const Key& key, const Unread& unread);
    static void leaveOut(Snapshot& out, const Key& key, const Unread& unread);

    std::map<Key, Unread> m_waiting;
    std::map<Key, Unread> m_reached;
    std::map<Key, std::set<Key>> m_held;
    Key m_section; // that is being followed
};

} // namespace stillframe::gl
