// Brings the driver to any point of the captured frame: forwards by running on, backwards by
// restoring what the frame changed and starting again. The player's thread.
#pragma once

#include "wrappers/gl/replay/checkpoints.h"
#include "wrappers/gl/replay/experiments.h"
#include "wrappers/gl/replay/object_store.h"
#include "wrappers/gl/replay/shader_rebinding.h"

namespace stillframe::gl {

// What the frame's draws do with the objects whose contents the capture lacks.
struct MissingUses {
    std::multimap<std::uint32_t, ObjectKey> reads; // by draw
    std::map<ObjectKey, std::uint32_t> clearedAt;  // from that draw on, nothing of it is missing
};

class Replayer {
public:
    explicit Replayer(const CaptureFile& file);

    // To just before that call of the frame.
    void seek(std::size_t position);
    void seekAfter(std::uint32_t draw) { seek(m_file.draw(draw).end); }
    void seekBefore(std::uint32_t draw) { seek(m_file.draw(draw).begin); }
    std::size_t position() const { return m_position; }
    // As seekAfter, but by way of checkpoints, so not for anything that is timed.
    void jumpAfter(std::uint32_t draw);
    // The next seek starts from the frame's beginning, whatever was done to the driver meanwhile.
    void invalidate() { m_invalid = true; }
    // Runs that draw's calls once more, without moving on. Whatever they change stays changed.
    void runAgain(std::uint32_t draw);
    // A display list is being compiled, and would take in our own calls.
    bool inList() const;

    // Those too that the frame cannot reach. It replays up to here again; false if none was
    // missing.
    bool makeAllObjects();
    // Replays the whole frame, unless that has been done.
    void checkOnce();
    // Whether the calls before it have been replayed as they would be now.
    bool hasRun(std::size_t position) const { return position <= m_furthest && !m_experimented; }
    // In place of those in effect, from the next seek on.
    void experiment(std::vector<protocol::Experiment> experiments, Programs::Replacements shaders);
    const player::DrawExperiments& experiments() const { return m_experiments; }

    const CaptureFile& file() const { return m_file; }
    Device& device() { return m_device; }
    Names& names() { return m_names; }
    Executor& executor() { return m_executor; }
    const Warnings& warnings() const { return m_warnings; }
    std::optional<MissingUses>& missingUses() { return m_missingUses; } // see inspect/missing.h

private:
    void rewind(std::set<ObjectKey> refilled = {});
    void skipTo(std::uint32_t checkpoint, bool windowIsPainted = false);
    void goBackTo(std::uint32_t checkpoint);
    void resetContexts();
    void unwind();
    void runFirstTime(Call call);
    void enterDraw();
    void runOfDraw(std::uint32_t draw, std::size_t position);

    const CaptureFile& m_file;
    Warnings m_warnings;
    Device m_device;
    Names m_names;
    Executor m_executor;
    ObjectStore m_store;
    Changes m_changes;
    ShaderRebinding m_rebinding;
    player::DrawExperiments m_experiments;
    std::optional<Checkpoints> m_checkpoints;     // once someone has asked for a picture
    std::set<ObjectKey> m_relinked;               // at the next rewind
    std::map<std::uint32_t, Bytes> m_firstStates; // of each context
    std::optional<MissingUses> m_missingUses;
    std::size_t m_position = 0;
    std::size_t m_furthest = 0; // calls before it have been checked and their changes noted
    std::uint32_t m_drawsDone = 0;
    bool m_inDraw = false;
    bool m_conditionPassed = true; // before a draw that is switched off
    bool m_invalid = false;
    bool m_experimented = false;
    bool m_wantsAllObjects = false;
};

} // namespace stillframe::gl
