// Images that another API or process fills, such as a video's frames or an X pixmap. They change
// with no call of OpenGL, so each is read anew before a draw that may see it. Used under the
// recording's lock, on the thread of the context that is given.
#pragma once

#include "wrappers/gl/capture/written_objects.h"

#include <deque>

namespace stillframe::gl {

class ImportedImages {
public:
    // Through the frame's stored calls.
    void follow(Context& context, ByteView calls, const WrittenObjects& written);
    // After a call whose action is Import.
    void imported(Context& context, Arguments call, CallBuffer& out);
    // What the frame itself draws to is left alone: a replay must come to that by itself.
    void beforeDraw(Context& context, const WrittenObjects& written, CallBuffer& out);
    // One that stays bound may show another picture in the next frame.
    void endFrame();

private:
    using Key = GroupObject;

    void noteNamed(const Key& key);
    void writeIfChanged(Context& context, const Key& key, GLenum target, CallBuffer& out);

    std::set<Key> m_stale;
    std::deque<Key> m_lastNamed; // likely to be bound still
    std::map<Key, std::uint64_t> m_digests;
};

} // namespace stillframe::gl
