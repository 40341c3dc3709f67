// What one draw does at every pixel, found by running it into a target of our own. The player's
// thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

// One byte for each pixel, with rows from the bottom.
using Marks = Bytes;

// Counts the fragments of any number of draws, up to 255 for each pixel. One context.
class FragmentCounter {
public:
    void add(Replayer& replayer, const player::Variant& variant);
    // In the context of the draws. Starts again from zero.
    Marks take(Replayer& replayer);

private:
    Size m_size;
    std::optional<Scratch> m_scratch;
};

// Where a fragment passes the depth test or else the stencil test, against what the target holds
// before the draw.
Marks passingPixels(Replayer& replayer, std::uint32_t draw, const DrawTarget& target, Aspect test);

// Sums what draws write to one output, so that a NaN or an infinity stays. One context.
class OutputSum {
public:
    // Only the first draw may be `tested`, which applies its depth and stencil tests.
    void add(Replayer& replayer, std::uint32_t draw, const DrawTarget& target, bool tested);
    // As FragmentCounter::take. Four floats for each pixel, with rows from the bottom.
    std::vector<float> take(Replayer& replayer);

private:
    Size m_size;
    std::optional<Scratch> m_scratch;
};

} // namespace stillframe::gl
