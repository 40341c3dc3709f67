#include "player/recording.h"

#include "player/player_loop.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::player {

void DrawList::cutIntoFrames(const std::vector<protocol::FrameRecord>& records,
                             const std::vector<std::size_t>& ends) {
    frames.clear();
    for (const protocol::FrameRecord& record : records) {
        const std::size_t at = frames.size();
        if (at >= ends.size() && record.draws)
            throw protocol::WireError("a frame's calls are missing");
        Frame frame{record, at == 0 ? 0 : frames.back().end, at < ends.size() ? ends[at] : calls,
                    at == 0 ? 0 : frames.back().lastDraw};
        frame.lastDraw = DrawId(
            std::ranges::lower_bound(all.begin() + 1, all.end(), frame.end, {}, &Draw::begin) -
            all.begin() - 1);
        if (record.draws && record.draws != frame.lastDraw - frame.drawsBefore)
            throw protocol::WireError("a frame has not the draws that it claims");
        frames.push_back(std::move(frame));
    }
}

std::size_t DrawList::findFrame(std::uint64_t number) const {
    std::vector<protocol::FrameRecord> records;
    records.reserve(frames.size());
    for (const Frame& frame : frames)
        records.push_back({frame.record.number});
    if (const std::optional<std::size_t> found = protocol::findFrame(records, number))
        return *found;
    throw BadRequest(protocol::explainNoSuchFrame(records, number));
}

std::size_t DrawList::frameOf(DrawId draw) const {
    const auto found = std::ranges::lower_bound(frames, draw, {}, &Frame::lastDraw);
    return std::min<std::size_t>(found - frames.begin(), frames.size() - 1);
}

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
