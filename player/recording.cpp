#include "player/recording.h"

#include "player/player_loop.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::player {

const Draw& DrawList::operator[](DrawId draw) const {
    if (draw > count())
        throw BadRequest(
            fmt::format("there is no draw {}. Give a number from 0 to {}.", draw, count()));
    return all[draw];
}

DrawId DrawList::leadUpTo(std::size_t position) const {
    const auto next =
        std::ranges::upper_bound(all.begin() + 1, all.end(), position, {}, &Draw::end);
    return std::min(DrawId(next - all.begin()), count());
}

std::vector<Moment> DrawList::beforeEach(DrawId first, DrawId last) const {
    std::vector<Moment> moments;
    for (DrawId draw = first; draw <= last; ++draw)
        moments.push_back(before(draw));
    return moments;
}

} // namespace stillframe::player
