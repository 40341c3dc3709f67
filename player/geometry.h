// Places in an image. Rows count as the API counts them: see Backend::rowsFromBottom. Plain values.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>

namespace stillframe::player {

struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
};

struct Size {
    int width = 0;
    int height = 0;

    std::size_t area() const { return std::size_t(width) * height; }
    bool operator==(const Size&) const = default;
};

// By default, everything.
struct Box {
    Point first;
    Point end{INT_MAX, INT_MAX}; // just past it

    static Box of(Size size) { return {{}, {size.width, size.height}}; }
    bool holds(Point at) const {
        return at.x >= first.x && at.x < end.x && at.y >= first.y && at.y < end.y;
    }
    bool empty() const { return end.x <= first.x || end.y <= first.y; }
    Size size() const { return {end.x - first.x, end.y - first.y}; }
    Box within(const Box& other) const {
        return {{std::max(first.x, other.first.x), std::max(first.y, other.first.y)},
                {std::min(end.x, other.end.x), std::min(end.y, other.end.y)}};
    }
};

} // namespace stillframe::player
