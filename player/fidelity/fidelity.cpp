#include "player/fidelity/fidelity.h"

#include <fmt/format.h>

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

void addMissing(Fidelity& fidelity, const std::vector<MissingRead>& reads) {
    for (const MissingRead& read : reads) {
        if (std::ranges::count(fidelity.missingResources, read.name) != 0)
            continue;
        fidelity.missingResources.push_back(read.name);
        fidelity.warnings.push_back(
            fmt::format("Draw {} is not replayed truly, as {}", read.draw, read.why));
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
    const ReplayReport other = backend.replayAll({.readsStart = true, .scramblesStart = true});
    return endsAsItBegan(other) && !endsAsItBegan({other.start, report.start});
}

} // namespace

Fidelity checkFidelity(Backend& backend, bool experimenting, std::optional<Image>& unrepeated) {
    unrepeated.reset();
    ReplayReport report = backend.replayAll({.readsStart = !experimenting, .checksWritten = true});
    Fidelity fidelity{std::nullopt, 0, backend.driver(), backend.recording().info().warnings};
    std::ranges::move(report.warnings, std::back_inserter(fidelity.warnings));
    addWritten(fidelity, report.written);
    addMissing(fidelity, backend.missingReads());
    const Image none;
    const Image& replayed = report.picture ? *report.picture : none;
    if (const std::optional<Image> presented = backend.recording().presented()) {
        fidelity.totalPixels = presented->pixelCount();
        fidelity.differingPixels = countDifferingPixels(*presented, replayed);
    }
    if (fidelity.differingPixels == 0 && isAllLeftOver(backend, report))
        fidelity.warnings.emplace_back(
            "The replay draws nothing to the window. All of its pixels were left over from before "
            "the frame, so that they match proves nothing.");
    if (fidelity.differingPixels.value_or(0) == 0 && fidelity.differingResources.empty())
        return fidelity;
    std::ranges::move(report.doubts, std::back_inserter(fidelity.warnings));
    if (countDifferingPixels(replayed, backend.replayAll({}).picture.value_or(none)) != 0) {
        unrepeated = replayed;
        fidelity.warnings.emplace_back(
            "Two replays of the same calls differ from each other. The frame depends on values "
            "that the API leaves undefined or on a race between shader invocations, or the "
            "driver's result depends on what it did before.");
    }
    return fidelity;
}

void requireCapturedInputs(Backend& backend, DrawId draw) {
    for (const MissingRead& read : backend.missingReads())
        if (read.draw == draw)
            throw BadRequest(fmt::format("draw {} cannot be examined, as {}", draw, read.why));
}

} // namespace stillframe::player
