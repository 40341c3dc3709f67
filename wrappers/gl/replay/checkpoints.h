// Copies of the render targets at a few of the frame's draws. With one, a replay gets there by
// making every call but the draws. That holds only as long as draws leave nothing behind but what
// is in their targets, and nothing is copied out of those. The player's thread.
#pragma once

#include "wrappers/gl/replay/device.h"
#include "wrappers/gl/replay/names.h"

namespace stillframe::gl {

class Checkpoints {
public:
    Checkpoints(const CaptureFile& file, Device& device, Names& names);

    // Draws after `from` and up to `to`, or 0: the last that is saved and worth skipping to, and
    // the first that is still to be saved.
    std::uint32_t lastSaved(std::uint32_t from, std::uint32_t to) const;
    std::uint32_t firstDue(std::uint32_t from, std::uint32_t to) const;
    // Whether that checkpoint stands in for an earlier call.
    bool replaces(std::uint32_t draw, Call call) const;

    // With the replay just after that draw. What cannot be copied exactly gets no checkpoint.
    void save(std::uint32_t draw);
    void restore(std::uint32_t draw);

private:
    // An attached image, by the program's name for it; or with no name a buffer of the window.
    struct Copy {
        Attachment source;
        ImageFormat format;
        GLuint renderbuffer = 0;
    };
    struct Checkpoint {
        std::set<GLuint> framebuffers; // drawn to so far
        std::vector<Copy> copies;
    };
    enum class Direction { Save, Restore };

    bool listWindow(std::vector<Copy>& copies) const;
    bool listAttachments(GLuint framebuffer, std::vector<Copy>& copies);
    void transfer(const Copy& copy, Blitter& blitter, Direction direction);

    Device& m_device;
    Names& m_names;
    std::uint32_t m_spacing;
    std::map<std::uint32_t, Checkpoint> m_due;
    std::map<std::uint32_t, Checkpoint> m_saved;
    std::size_t m_bytes = 0;
};

} // namespace stillframe::gl
