// The windows and pbuffers of one capture, each read when the frame first uses it. A replay's
// surface has one colour buffer, so a window's second one is captured as a surface of its own. Used
// under the recording's lock, on the thread of the context that is given.
#pragma once

#include "wrappers/gl/capture/context_recorder.h"
#include <utility>

namespace stillframe::gl {

class Surfaces {
public:
    // The surfaces that the context draws to and reads from, as the capture numbers them.
    std::array<std::uint32_t, 2> idsOf(const Context& context);
    // Those of them whose contents the player lacks: for the frame's start, or else into `frame`.
    void readStale(Context& context, CallBuffer& frame);
    bool isUnread(const Context& context) const;
    // Before a call. It may choose the other colour buffer, or need the accumulation buffer.
    void foresee(Context& context, const SeenCall& seen, CallBuffer& frame);
    // After a present or a destruction. `shown` is what the first colour buffer held, if it is
    // known.
    void invalidate(Word handle, bool destroyed, std::optional<protocol::Image> shown = {});

    // The one that the context would present.
    struct Presented {
        SurfaceLayout layout;
        Size size; // that it has now
        bool isFirstBuffer;
    };
    Presented presented(Context& context, const NativeSurface& surface, CallBuffer& frame);

    const std::vector<SurfaceLayout>& layouts() const { return m_layouts; }
    // Equal for two recordings that number the surfaces alike.
    std::uint64_t naming() const { return m_naming; }
    // Of those that have been read since it was last asked.
    bool hasStartContents() const { return m_start.size() != 0; }
    Bytes takeStartContents() { return std::exchange(m_start, {}).take(); }

private:
    using Key = std::pair<Word, bool>; // the handle, and whether it is the second colour buffer
    struct Surface {
        std::size_t position; // among the layouts
        GLenum buffer = 0;    // GL_BACK or GL_FRONT, once it has been read
        bool stale = true;    // the player does not have its contents
        bool hasAccumulation = false;
        bool wasPresented = false;
        // The player's surface still holds this picture. The driver's may, or may hold an older
        // one.
        std::optional<protocol::Image> shown;
    };
    struct Choice {
        bool drawsSecond = false;
        bool readsSecond = false;
        bool drawBufferChosen = false; // since the last draw
    };

    Surface& find(Key key);
    void read(Context& context, Key key, CallBuffer& frame);
    void checkAfterPresent(Context& context, Word handle, bool isCleared, CallBuffer& frame);
    void foreseeUseOfShown(Context& context, const SeenCall& seen, CallBuffer& frame);
    bool isSecond(Word handle, GLenum buffer);

    std::vector<SurfaceLayout> m_layouts;
    std::map<Key, Surface> m_surfaces;
    std::map<std::uint32_t, Choice> m_choices; // by context
    CallBuffer m_start;
    std::uint64_t m_naming = 0;
};

} // namespace stillframe::gl
