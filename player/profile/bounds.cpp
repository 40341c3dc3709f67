#include "player/profile/profiler.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

using protocol::Trial;

// One counts samples. A driver may compile anew once that query is off, so one more warms up.
constexpr std::uint32_t untimedRounds = 2;

void ruleOutNeedless(protocol::Bounds& bounds, DrawKind kind) {
    bounds.hasGeometry = kind == DrawKind::Geometry;
    if (clearsOrCopies(kind))
        bounds.tinyTextures.whyNot = bounds.trivialShader.whyNot =
            "A clear or a copy runs no shader.";
    if (kind == DrawKind::Dispatch)
        bounds.onePixel.whyNot = bounds.trivialShader.whyNot = "A dispatch makes no fragments.";
    if (kind == DrawKind::ClearTexture)
        bounds.onePixel.whyNot = "The scissor does not apply to this call.";
}

// The middle of what the draw can reach.
Point middleOfDraw(View& view, DrawId draw) {
    if (view.standing() == Standing::Opaque)
        throw BadRequest(fmt::format(
            "draw {} is compiled into a display list as it runs, which would take in the trials' "
            "calls too. Choose a draw that calls the list.",
            numberOf(draw)));
    const Rasterizing state = view.rasterizing();
    const Box box = state.viewport.within(state.scissor);
    // No target is as large.
    constexpr Point nowhere{1 << 20, 1 << 20};
    return box.empty()
               ? nowhere
               : Point{box.first.x + box.size().width / 2, box.first.y + box.size().height / 2};
}

void note(Trial& trial, const Result& result, std::uint32_t round) {
    if (!result.whyNot.empty())
        trial = {{}, result.whyNot};
    else if (round == 0)
        trial.samplesPassed = result.samples;
    else if (!result.milliseconds)
        trial = {{}, "The driver's timer gave no valid time. Ask again."};
    else if (round >= untimedRounds)
        trial.times.runs.push_back(*result.milliseconds);
}

} // namespace

protocol::Bounds measureBounds(Backend& backend, const TimerVerdict& timer,
                               const protocol::GetBounds& request) {
    const DrawId draw = request.draw;
    if (draw == 0)
        throw BadRequest("draws count from 1.");
    const Point middle = backend.at(backend.draws().before(draw),
                                    [&](View& view) { return middleOfDraw(view, draw); });
    protocol::Bounds bounds{.timingMethod = timer.method(), .timingReason = timer.reason};
    ruleOutNeedless(bounds, backend.draws()[draw].kind);
    std::pair<Trial&, Variant> trials[] = {
        {bounds.unchanged, {.draw = draw}},
        {bounds.tinyTextures, {.draw = draw, .tinyTextures = true}},
        {bounds.trivialShader, {.draw = draw, .shader = Variant::Shader::Trivial}},
        {bounds.onePixel, {.draw = draw, .pixel = middle}}};
    const auto time = timer.sound ? Variant::Wanted::TimerTime : Variant::Wanted::WallTime;
    // They take turns, so that a slow spell of the machine falls on all alike.
    for (std::uint32_t round = 0; round < untimedRounds + request.repeats; ++round) {
        reportProgress("Timing the trials", round, untimedRounds + request.repeats);
        for (auto& [trial, variant] : trials) {
            variant.writes = true;
            variant.wanted = round == 0 ? Variant::Wanted::Samples : time;
            if (trial.whyNot.empty())
                note(trial, backend.runOne(variant), round);
        }
    }
    for (const auto& [trial, variant] : trials)
        std::ranges::sort(trial.times.runs);
    return bounds;
}

} // namespace stillframe::player
