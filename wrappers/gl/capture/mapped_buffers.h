// What the program writes into the mapped buffers of one share group, as sfBufferWrite calls. Used
// under the recording's lock; what takes features needs a context of the group.
#pragma once

#include "wrappers/gl/capture/snapshot/snapshot.h"

namespace stillframe::gl {

class MappedBuffers {
public:
    // Of a mapping that the snapshot found.
    void adopt(const Mapping& mapping);

    // Around each call of the program's.
    void before(CallBuffer& out, Context& context, Arguments call);
    void after(CallBuffer& out, Context& context, Arguments call);

    // A persistent mapping changes with no call to say so: it is compared with a copy.
    bool anyPersistent() const;
    // The GPU may write what the program can read, and that must not pass for the program's work.
    bool anyReadable() const;
    void writeChanges(CallBuffer& out);
    void acceptChanges();

    // Lent memory changes unannounced too, but may be freed at any time, so it is read through GL.
    void writeLentChanges(CallBuffer& out, Context& context);
    void beginFrame() { m_lentNanoseconds = 0; }

private:
    struct Entry {
        Mapping mapping;
        Bytes shadow;          // empty if what the memory held is not known
        bool readBack = false; // its changes are taken from the buffer, once it is unmapped
        bool isCompared() const;
    };

    void keepContents(Context& context, Arguments call);
    static void writeReadBack(CallBuffer& out, const Features& features, Entry& entry);
    static void writeChanges(CallBuffer& out, Entry& entry);

    std::map<GLuint, Entry> m_entries;
    std::map<GLuint, Entry> m_lent;
    std::uint64_t m_lentNanoseconds = 0;
    Bytes m_keptContents; // of the range that is being mapped
};

// Copies part of a buffer that the GPU has just written from something that no replay has.
void writeBufferPart(CallBuffer& out, const Features& features, GLuint buffer, GLint64 offset,
                     GLint64 size);

} // namespace stillframe::gl
