// Runs the variants of one visit, and keeps their results.
#pragma once

#include "wrappers/d3d/backend/debug/probe.h"

namespace stillframe::d3d {

class VariantRuns {
public:
    explicit VariantRuns(Replayer& replayer) : m_replayer(replayer) {}

    // Gives the place of its result.
    std::size_t run(const player::Variant& variant);
    std::vector<player::Result> finish();

private:
    // Reading a canvas costs far more than a draw, so many draws share one.
    struct Tally {
        player::Variant::Wanted wanted;
        IUnknown* device;
        CanvasShape shape;
        Com<IUnknown> canvas;
        std::vector<std::size_t> results;
    };

    player::Result measure(const player::Variant& variant);
    player::Result paint(const player::Variant& variant);
    Tally& tallyFor(const player::Variant& variant, const CanvasShape& shape);
    void settle(Tally& tally);

    Replayer& m_replayer;
    std::vector<player::Result> m_results;
    std::vector<Tally> m_tallies;
};

} // namespace stillframe::d3d
