// Large buffers whose contents wait until the frame can reach them. Games hold every model in one,
// and a frame uses few. A buffer cannot change before a call names it or a vertex array that holds
// it, so it is then still as it was at the frame's start. Used under the recording's lock.
#pragma once

#include "wrappers/gl/snapshot/snapshot.h"

namespace stillframe::gl {

class UnreadBuffers {
public:
    void add(const ShareGroup& group, const BufferSizes& buffers);
    bool empty() const { return m_sizes.empty() && m_reached.empty(); }

    // These note what has come within reach: through the stored calls of objects or of the frame,
    // or through a call of the program's that is about to run.
    void followObjects(const Context& context, ByteView calls);
    void followFrame(const Context& context, ByteView calls);
    void foresee(const Context& context, Arguments call);
    // With that context current.
    void readReached(Context& context, Snapshot& out);

    void writeLeftOut(Snapshot& out) const;

private:
    using Key = std::pair<std::uint32_t, GLuint>; // a share group or a context, and a name

    void reach(const Context& context, NameClass nameClass, GLuint name);

    std::map<Key, GLint64> m_sizes;
    std::map<Key, std::set<GLuint>> m_heldByArrays;
    std::map<Key, GLint64> m_reached;
    // Of the section that is being followed.
    NameClass m_sectionClass = NameClass::None;
    GLuint m_sectionName = 0;
};

} // namespace stillframe::gl
