// The targets and buffers that the frame has the GPU write. What they hold at its end is what a
// replay must come to, whether or not that shows in the window. Used under the recording's lock.
#pragma once

#include "wrappers/gl/capture/tracking/egl_images.h"

namespace stillframe::gl {

class WrittenObjects {
public:
    // Through the stored calls of objects, or of the frame.
    void follow(Context& context, ByteView calls, bool inFrame);
    // After a call of the program's that worked, for what it reaches through a binding.
    void followBindings(Context& context, Arguments call);

    bool contains(const GroupObject& object) const { return m_writers.contains(object); }
    // Those whose storage was last written through another name, which a replay keeps apart.
    const std::set<GroupObject>& overwritten() const { return m_overwritten; }
    // The last that the context drew to; 0 if there was none, or that was the window.
    GLuint lastFramebuffer(const Context& context) { return m_contexts[context.id].lastDrawnTo; }
    bool wroteWindowDepth(const Context& context) { return m_contexts[context.id].windowDepth; }

    // With that context current. Leaves out what another thread may be writing just now.
    std::vector<WrittenObject> read(Context& context) const;

private:
    using Key = GroupObject;
    struct Targets {
        GLuint drawing = 0;
        GLuint reading = 0;
        GLuint lastDrawnTo = 0;
        bool upToDate = false; // the images of `lastDrawnTo` are all noted
        bool windowDepth = false;
        std::map<std::pair<GLuint, GLenum>, Key> images; // by framebuffer and point
    };

    void note(Context& context, const Key& key);
    void followDraw(Context& context, Targets& targets, Call call);
    void followDiscard(Context& context, Targets& targets, Call call);

    std::map<std::uint32_t, Targets> m_contexts;
    std::map<Key, std::shared_ptr<Context>> m_writers; // the last of each
    std::set<Key> m_allocated;
    std::set<Key> m_overwritten;
};

} // namespace stillframe::gl
