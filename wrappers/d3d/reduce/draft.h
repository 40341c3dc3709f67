// A Direct3D capture as steps. The runtime takes a draw with any state, so a cut may leave any.
// The player's thread.
#pragma once

#include "player/reduce/draft.h"
#include "wrappers/d3d/replay/capture_file.h"

#include <set>

namespace stillframe::d3d {

class Draft : public player::Draft {
public:
    // `frame` is its number in the program, or 0 for the last.
    Draft(StoredBlocks blocks, std::uint64_t frame);

    std::vector<player::Parcel> write(const player::Selection& selection) const override;

private:
    struct Entry {
        Block block;
        Call call;
        ByteView stored;
        player::StepId step = player::noStep; // with none, no replay needs it
    };

    void read(std::size_t frames);
    player::StepId add(const Call& call, player::Step::Kind kind, Ref owner = 0);
    player::StepId addObject(const Call& call);
    player::StepId addToFrame(const Call& call);
    void noteData(player::StepId id, const Call& call);
    void noteSize(player::StepId id, const Call& call);

    StoredBlocks m_blocks;
    std::vector<Entry> m_entries; // in the order of a replay
    std::optional<PictureSource> m_picture;
    std::map<Ref, player::StepId> m_objects;
    std::set<Ref> m_written;
    std::uint32_t m_frame = 0;
    std::uint32_t m_pass = 1;
    std::uint32_t m_draws = 0;
    std::uint32_t m_topology = 0;
    std::vector<player::StepId> m_markers;
};

// Where a call of Stillframe_Write has the bytes of its one run. Empty if it has several.
ByteView onlyRunOf(const Call& write);
// The argument that holds a shader's code; 0 if there is none.
std::size_t shaderArgumentOf(const Method& method);
// Those of a draw's count and of its start. Each is 0 if there is none.
std::pair<std::size_t, std::size_t> rangeArgumentsOf(const Method& method);

} // namespace stillframe::d3d
