#include "protocol/data/frame_times.h"

#include <algorithm>

namespace stillframe::protocol {

std::optional<TimeSummary> summarise(std::vector<FrameTime> frames) {
    if (frames.empty())
        return std::nullopt;
    std::ranges::sort(frames, {}, &FrameTime::milliseconds);
    // The shortest time that so many in a hundred frames do not pass.
    const auto percentile = [&](std::size_t percent) {
        return frames[(frames.size() * percent + 99) / 100 - 1].milliseconds;
    };
    return TimeSummary{percentile(50), percentile(95), percentile(99), frames.back()};
}

} // namespace stillframe::protocol
