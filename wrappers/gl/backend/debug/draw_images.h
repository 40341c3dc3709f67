// What one draw does at every pixel, found by running it into a target of our own. The player's
// thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

// One byte for each pixel, with rows from the bottom.
using Marks = Bytes;

enum class Reach : std::uint8_t {
    Anywhere, // even where it is culled, scissored or discarded
    Edges,    // the same, with its polygons as lines; desktop OpenGL only
    Tests,    // the fragments that come as far as the stencil and depth tests
};

// Counts the fragments of any number of draws, up to 255 for each pixel. One context.
class FragmentCounter {
public:
    explicit FragmentCounter(Size size) : m_size(size) {}
    void add(Replayer& replayer, std::uint32_t draw, Reach reach);
    // At the last draw that was added, or later in its context. Starts again from zero.
    Marks take(Replayer& replayer);

private:
    Size m_size;
    std::optional<Scratch> m_scratch;
};

// Where a fragment passes that one test, against what the target holds before the draw.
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
