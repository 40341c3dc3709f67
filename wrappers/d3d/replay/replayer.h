// Brings the player's objects to any place in the frame. It goes forwards by running on, and
// backwards by restoring what the frame changes and starting again.
#pragma once

#include "player/debug/experiments.h"
#include "wrappers/d3d/replay/back_buffers.h"
#include "wrappers/d3d/replay/capture_file.h"
#include "wrappers/d3d/replay/executor.h"
#include "wrappers/d3d/state/targets.h"

namespace stillframe::d3d {

class Replayer {
public:
    // Makes an experiment's change for the draw before which the replay stands.
    using Change =
        std::function<void(std::uint32_t draw, const protocol::Experiment&, player::Undo&)>;

    explicit Replayer(const CaptureFile& file);

    const CaptureFile& file() const { return m_file; }
    Objects& objects() { return m_objects; }
    Executor& executor() { return m_executor; }
    const std::string& driver() const { return m_driver; }

    // Before that call of the frame.
    void seek(std::size_t position);
    // With the states and constants that experiments give the draw. Draw 0 is the frame's start.
    void seekBefore(std::uint32_t draw);
    void seekAfter(std::uint32_t draw) { seek(m_file.draws[draw].end); }
    // Before the draw, for work that a predicate of the program's must not count. Wine cannot count
    // within one, so it is ended, and the next seek starts afresh.
    void seekToMeasure(std::uint32_t draw);
    // The draw before which the replay stands. It never goes back for that.
    void runDraw(std::uint32_t draw);
    // The next seek starts afresh.
    void invalidate() { m_invalid = true; }

    // Shaders are replaced among the objects.
    void setExperiments(std::vector<protocol::Experiment> all, Change change);
    bool runs(std::uint32_t draw) const;
    // Whether it runs, and sends vertices to the rasterizer.
    bool rasterizes(std::uint32_t draw) const;

    // False if it holds the same all through the frame.
    bool mayChange(Ref resource) const { return m_changed.contains(resource); }

    // The device or context that takes the draw; for draw 0, the first draw.
    IUnknown* deviceOf(std::uint32_t draw);
    // What the draw writes, once the replay stands before or after it; for draw 0, what is bound.
    RenderTargets targetsOf(std::uint32_t draw);
    // What the program presented; it has no resource if there is none.
    RenderTarget presentedTarget(std::size_t frame) {
        return targetAt(m_file.pictureSources[frame]);
    }
    RenderTarget targetAt(const PictureSource& source);

private:
    void rewind();
    void findChanges();
    void enter(std::uint32_t draw);
    void runCall(const Call& call);
    void endPredicates();

    const CaptureFile& m_file;
    BackBuffers m_backBuffers{m_file};
    Objects m_objects;
    Executor m_executor{m_objects};
    std::string m_driver;
    std::set<Ref> m_changed; // resources that the frame may write
    player::DrawExperiments m_experiments;
    Change m_change;
    std::set<Ref> m_openPredicates;
    std::size_t m_position = 0;
    std::uint32_t m_draws = 0; // before that position
    bool m_filled = false;
    bool m_invalid = true;
};

} // namespace stillframe::d3d
