// Copies of the render targets at a few of the frame's draws. With one, a replay gets there by
// making every call but the draws. That holds only as long as draws leave nothing behind but what
// is in their targets, and nothing is copied out of those. The player's thread.
#pragma once

#include "player/checkpoint_plan.h"
#include "wrappers/gl/replay/device.h"
#include "wrappers/gl/replay/names.h"

namespace stillframe::gl {

class Checkpoints {
public:
    Checkpoints(const CaptureFile& file, Device& device, Names& names);

    player::CheckpointPlan& plan() { return m_plan; }
    // Whether that checkpoint stands in for an earlier call.
    bool replaces(std::uint32_t draw, Call call, bool windowIsPainted) const;
    // Whether a replay that has got there has left the window as the frame's start painted it.
    bool sparesWindow(std::size_t position) const {
        return m_windowSpared.first <= position && position < m_windowSpared.second;
    }
    // The objects of which it has a copy of every image.
    std::set<ObjectKey> heldWhole(std::uint32_t draw) const;

    // With the replay just after that draw. False if something cannot be copied exactly.
    bool save(std::uint32_t draw);
    void restore(std::uint32_t draw);

private:
    // An attached image, by the program's name for it; or with no name a buffer of the window.
    struct Copy {
        Attachment source;
        ImageFormat format;
        std::optional<ObjectKey> wholeOf;
        ImageRef own;
    };
    struct Checkpoint {
        std::set<GLuint> framebuffers; // drawn to so far
        std::vector<Copy> copies;
    };
    enum class Direction { Save, Restore };

    bool listWindow(std::vector<Copy>& copies) const;
    bool listAttachments(GLuint framebuffer, std::vector<Copy>& copies);
    void transfer(const Copy& copy, const Features& features, Direction direction);
    void inCapableContext(const std::function<void(const Features&)>& work);

    Device& m_device;
    Names& m_names;
    player::CheckpointPlan m_plan;
    std::map<std::uint32_t, Checkpoint> m_all;
    std::pair<std::size_t, std::size_t> m_windowSpared; // from one position to before another
    std::size_t m_bytes = 0;
    bool m_clipsBlits = false; // in ways other than the scissor
};

} // namespace stillframe::gl
