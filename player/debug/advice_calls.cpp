#include "player/debug/advice.h"

#include <fmt/ranges.h>

namespace stillframe::player {
namespace {

using Severity = Finding::Severity;
using Work = protocol::CallCost::Kind;

std::string countsText(const std::map<std::string_view, int>& counts) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts)
        parts.push_back(fmt::format("{} ({})", name, count));
    return fmt::to_string(fmt::join(parts, ", "));
}

// Work that belongs before the frames. A program's first frame holds all its loading, of course.
void adviseOnLoading(Findings& out, Backend& backend) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    struct Load {
        std::map<std::string_view, int> compiles;
        std::uint64_t bytes = 0;
        FrameStep largest;
    };
    std::map<DrawId, Load> loads;
    for (const FrameStep& step : backend.timedFrame().listSteps()) {
        if (step.kind != Work::Compile && step.kind != Work::Upload)
            continue;
        Load& load = loads[backend.draws().leadUpTo(step.begin)];
        if (step.kind == Work::Compile)
            ++load.compiles[step.name];
        load.bytes += step.given;
        if (step.given > load.largest.given)
            load.largest = step;
    }
    const Severity severity =
        backend.recording().info().frame > 1 ? Severity::Warning : Severity::Note;
    for (const auto& [draw, load] : loads) {
        if (!load.compiles.empty())
            out.push_back(
                {draw, severity, "stall", "compile",
                 fmt::format("Shaders are compiled or linked within the frame, which makes "
                             "it late: {}. Do that beforehand, or on another thread.",
                             countsText(load.compiles))});
        if (load.bytes >= mebibyte)
            out.push_back(
                {draw, load.bytes >= 4 * mebibyte ? severity : Severity::Note, "stall", "upload",
                 fmt::format("{:.1f} MiB are uploaded within the frame, the most by {}. The "
                             "program waits while that is copied. Upload beforehand, in parts, or "
                             "through a mapped buffer.",
                             double(load.bytes) / mebibyte,
                             backend.timedFrame().textOf(load.largest))});
    }
}

void adviseOnWastes(Findings& out, const Recording& recording) {
    const DrawList& draws = recording.draws();
    const std::vector<Waste> wastes = recording.wastes();
    std::map<DrawId, std::map<std::string_view, int>> redundant;
    for (const Waste& waste : wastes) {
        const DrawId draw = draws.leadUpTo(waste.position);
        const bool reads = waste.kind == Waste::Kind::ReadBack;
        if (waste.kind == Waste::Kind::Redundant)
            ++redundant[draw][waste.call];
        // Before the first draw there is nothing of this frame to wait for.
        else if (draws.count() != 0 && waste.position >= draws[1].end)
            out.push_back({draw, reads ? Severity::Warning : Severity::Note, "stall",
                           reads ? "read-back" : "finish",
                           fmt::format("{} makes the program wait until the GPU {}. {}", waste.call,
                                       reads ? "has caught up" : "is idle", waste.remedy)});
    }
    for (const auto& [draw, counts] : redundant)
        out.push_back(
            {draw, Severity::Note, "redundant-state", "",
             fmt::format("Calls that set what was already set: {}.", countsText(counts))});
}

} // namespace

void adviseOnCalls(Findings& out, Backend& backend) {
    for (const protocol::CallNote& note : backend.recording().errors())
        out.push_back(
            {note.draw, Severity::Error, "api-error", note.error,
             fmt::format("{} raises {}{}{}", note.call, note.error,
                         note.messages.empty() ? "." : ": ", fmt::join(note.messages, " ")),
             note.call.substr(0, note.call.find('('))});
    adviseOnLoading(out, backend);
    adviseOnWastes(out, backend.recording());
}

} // namespace stillframe::player
