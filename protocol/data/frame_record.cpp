#include "protocol/data/frame_record.h"

#include <algorithm>

namespace stillframe::protocol {

std::vector<FrameRecord> checkedRecords(std::vector<FrameRecord> stored, const CaptureInfo& info,
                                        std::size_t pictures) {
    if (stored.empty() && pictures > 1)
        throw WireError("it has several pictures of one frame");
    if (stored.empty())
        return {{.number = info.frame, .hasPicture = pictures != 0}};
    if (std::size_t(std::ranges::count(stored, true, &FrameRecord::hasPicture)) > pictures)
        throw WireError("a frame's picture is missing");
    const auto misfits = [](const FrameRecord& one, const FrameRecord& next) {
        return !one.whole() || !one.draws || one.number >= next.number;
    };
    const auto unknown = [](const FrameRecord& one) {
        return one.alarm > Alarm::Flicker || one.end > FrameEnd::InCall;
    };
    if (std::ranges::adjacent_find(stored, misfits) != stored.end() ||
        std::ranges::any_of(stored, unknown))
        throw WireError("its frames do not follow one another");
    return stored;
}

std::optional<std::size_t> pictureOfFrame(std::span<const FrameRecord> records, std::size_t frame) {
    if (!records[frame].hasPicture)
        return std::nullopt;
    return std::ranges::count(records.first(frame), true, &FrameRecord::hasPicture);
}

std::optional<std::size_t> findFrame(std::span<const FrameRecord> records, std::uint64_t number) {
    if (number == 0)
        return records.size() - 1;
    const auto found = std::ranges::lower_bound(records, number, {}, &FrameRecord::number);
    if (found == records.end() || found->number != number)
        return std::nullopt;
    return found - records.begin();
}

std::string explainNoSuchFrame(std::span<const FrameRecord> records, std::uint64_t number) {
    const std::string first = std::to_string(records.front().number);
    return "the capture has no frame " + std::to_string(number) +
           ". Frames keep the numbers that they had in the program: give " +
           (records.size() == 1
                ? first
                : "one from " + first + " to " + std::to_string(records.back().number)) +
           ".";
}

} // namespace stillframe::protocol
