#include "player/fidelity/fidelity.h"

#include <fmt/format.h>
#include <utility>

namespace stillframe::player {
namespace {

using protocol::Fidelity;
using protocol::Image;

void addWritten(Fidelity& fidelity, const std::vector<WrittenCheck>& checks) {
    fidelity.checkedResources = std::uint32_t(checks.size());
    for (const WrittenCheck& check : checks) {
        if (!check.same && check.mayHoldGarbage)
            fidelity.warnings.push_back(
                fmt::format("{} ends unlike the program's. It got its storage within the frame, so "
                            "parts that were never written may hold anything.",
                            check.name));
        else if (!check.same)
            fidelity.differingResources.push_back(check.name);
    }
}

void addMissing(Fidelity& fidelity, const Frame& frame, const std::vector<MissingRead>& reads) {
    for (const MissingRead& read : reads) {
        if (read.draw <= frame.drawsBefore || read.draw > frame.lastDraw ||
            std::ranges::count(fidelity.missingResources, read.name) != 0)
            continue;
        fidelity.missingResources.push_back(read.name);
        fidelity.warnings.push_back(
            fmt::format("Draw {} is not replayed truly, as {}", numberOf(read.draw), read.why));
    }
}

bool endsAsItBegan(const ReplayReport& report) {
    return report.start && report.picture && report.start->pixels == report.picture->pixels;
}

// A window that ends as it began may have been drawn alike again, or not at all. Another replay,
// over other pixels, tells which.
bool isAllLeftOver(Backend& backend, const ReplayReport& report) {
    if (!endsAsItBegan(report))
        return false;
    const ReplayReport other = backend.replayFrame({.readsStart = true, .scramblesStart = true});
    return endsAsItBegan(other) && !endsAsItBegan({other.start, report.start});
}

bool differs(const Fidelity& fidelity) {
    return fidelity.differingPixels.value_or(0) != 0 || !fidelity.differingResources.empty();
}

Fidelity compare(Backend& backend, std::size_t frame, const ReplayReport& report) {
    const Recording& recording = backend.recording();
    Fidelity fidelity{std::nullopt, 0, backend.driver(), recording.info().warnings};
    fidelity.frame = recording.draws().frames[frame].record.number;
    std::ranges::copy(report.warnings, std::back_inserter(fidelity.warnings));
    addWritten(fidelity, report.written);
    fidelity.withoutColor = report.writesNoColor && !report.written.empty();
    if (const std::optional<Image> presented = recording.presented(frame)) {
        const Image none;
        fidelity.totalPixels = presented->pixelCount();
        fidelity.differingPixels =
            countDifferingPixels(*presented, report.picture ? *report.picture : none);
    }
    if (differs(fidelity))
        std::ranges::copy(report.doubts, std::back_inserter(fidelity.warnings));
    return fidelity;
}

} // namespace

std::vector<Fidelity> checkFidelity(Backend& backend, std::uint64_t frame, bool experimenting,
                                    Unrepeated& unrepeated) {
    constexpr std::size_t mostRepeated = 8;
    const DrawList& draws = backend.draws();
    const std::size_t first = frame == 0 ? 0 : draws.findFrame(frame);
    const std::size_t last = draws.findFrame(frame);
    unrepeated.clear();
    std::vector<Fidelity> all;
    // What a later frame leaves alone is a replay's own work, if only an earlier frame's.
    std::optional<ReplayReport> opening;
    for (std::size_t at = first; at <= last; ++at) {
        if (first != last)
            reportProgress("Checking the frames", at, draws.frames.size());
        ReplayReport report = backend.replayFrame({.frame = at,
                                                   .afresh = at == first,
                                                   .readsStart = at == 0 && !experimenting,
                                                   .checksWritten = true});
        const Fidelity& fidelity = all.emplace_back(compare(backend, at, report));
        if (differs(fidelity) && unrepeated.size() < mostRepeated)
            unrepeated[at] = report.picture.value_or(Image());
        if (at == 0 && fidelity.differingPixels == 0)
            opening = std::move(report);
    }
    const std::vector<MissingRead> missing = backend.missingReads();
    for (std::size_t at = first; at <= last; ++at)
        addMissing(all[at - first], draws.frames[at], missing);
    if (opening && isAllLeftOver(backend, *opening))
        all[0].warnings.emplace_back(
            "The replay draws nothing to the window. All of its pixels were left over from before "
            "the frame, so that they match proves nothing.");

    bool afresh = true;
    std::erase_if(unrepeated, [&](const auto& one) {
        const ReplayReport again = backend.replayFrame({one.first, std::exchange(afresh, false)});
        return countDifferingPixels(one.second, again.picture.value_or(Image())) == 0;
    });
    for (const auto& [at, picture] : unrepeated)
        all[at - first].warnings.emplace_back(
            "Two replays of the same calls differ from each other. The frame depends on values "
            "that the API leaves undefined or on a race between shader invocations, or the "
            "driver's result depends on what it did before.");
    return all;
}

void requireCapturedInputs(Backend& backend, DrawId draw) {
    for (const MissingRead& read : backend.missingReads())
        if (read.draw == draw)
            throw BadRequest(
                fmt::format("draw {} cannot be examined, as {}", numberOf(draw), read.why));
}

} // namespace stillframe::player
