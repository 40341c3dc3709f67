// Runs a capture to any call. It goes back by loading what has changed, and starting again. The
// player's thread.
#pragma once

#include "wrappers/vk/replay/checkpoints.h"
#include "wrappers/vk/replay/table_patches.h"

namespace stillframe::vk {

// Its message names the submit. The replayer is of no further use.
class DeviceLost : public std::runtime_error {
public:
    DeviceLost(const std::string& work, player::DrawId firstDraw, player::DrawId lastDraw)
        : std::runtime_error(work), first(firstDraw), last(lastDraw) {}

    const player::DrawId first;
    const player::DrawId last;
};

class Replayer {
public:
    Replayer(const CaptureFile& file, const Survey& survey);

    void restart();
    void invalidate() { m_invalid = true; }
    // For whoever has changed a resource that the capture does not.
    void reloadAllNextTime() { m_started = false; }
    // Unless it is `exact`, it goes on from a cut that has lost something, which serves for timing.
    void runTo(std::size_t position, bool exact = true);
    // Towards the end of that draw, by way of checkpoints. Not for a replay with stand-ins.
    void approach(player::DrawId draw);
    // Does the player's own work for the next call, which is then not measured with it.
    void prepare();
    const TablePatches& patches() const { return m_patches; }
    // Waits for all that has been run. Then `work` is free for anything.
    void settle();
    // Over the next call, which the caller has made in its own way.
    void pass() { ++m_position; }
    // Called before each recorded call. True if it has taken the call's place.
    std::function<bool(std::size_t position)> standIn;

    bool wasLeftOut(std::size_t position) const { return m_leftOut.contains(position); }

    const Gpu& gpu() const { return m_gpu; }
    OwnWork& work() { return m_work; }
    Objects& objects() { return m_objects; }
    CommandStream& stream() { return m_stream; }

private:
    void run(const StoredCall& call);
    void skipTo(player::DrawId checkpoint);
    player::DrawId firstDrawFrom(std::size_t position) const;
    const Contents& contentsOf(std::uint32_t block, Contents& unpacked);
    void load(std::size_t position);
    void clear(Key image);
    void undoPatches();
    void checkRange(Key buffer, std::uint64_t offset, std::uint64_t size) const;
    void writeQueryResults(const StoredCall& copy);

    const CaptureFile& m_file;
    const Survey& m_survey;
    Gpu m_gpu;
    OwnWork m_work;
    Objects m_objects;
    CommandStream m_stream;
    TablePatches m_patches;
    std::optional<Checkpoints> m_checkpoints;   // once someone has gone back
    std::map<std::uint32_t, Contents> m_loaded; // by block; empty unless it is kept
    std::size_t m_keptBytes = 0;
    std::size_t m_position = 0;
    std::optional<std::size_t> m_prepared;
    std::size_t m_settled = 0;
    int m_depth = 0;
    Key m_lastWritten;
    std::uint64_t m_lastWrittenEnd = 0;
    bool m_wentOnSpoiled = false;
    bool m_started = false;
    bool m_invalid = true;
    std::set<std::size_t> m_leftOut;
};

} // namespace stillframe::vk
