// The calls that failed, and the draws of which no fragment comes through.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/debug/questions.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

struct Obstacle {
    Step step;
    const char* cause;
    const char* text;
};

constexpr Obstacle obstacles[] = {
    {Step::None, "off-screen",
     "it covers no pixel. Check its vertices, its matrices and the viewport."},
    {Step::Cull, "culled",
     "every triangle in view is culled. Check the order of the vertices, and the cull mode."},
    {Step::Scissor, "scissor",
     "all that it covers lies outside the scissor. Check that rectangle."},
    {Step::Shader, "discarded", "its pixel shader discards every fragment. Check what that reads."},
    {Step::Alpha, "alpha",
     "every fragment fails the alpha test, or covers no sample. Check its alpha."},
    {Step::Stencil, "stencil", "every fragment fails the stencil test. Check the reference value."},
    {Step::Depth, "depth", "every fragment fails the depth test. Check what is drawn before it."}};

} // namespace

std::vector<protocol::CallNote> listMessages(const CaptureFile& file) {
    std::vector<protocol::CallNote> notes;
    std::uint64_t line = 0;
    for (std::size_t at = 0; at < file.frame.size(); ++at) {
        const Call& call = file.frame[at];
        line += call.has(Implied) ? 0 : 1;
        if (call.has(Implied) || errorOf(call).empty())
            continue;
        const auto next =
            std::uint32_t(std::ranges::lower_bound(file.draws, at) - file.draws.begin());
        notes.push_back({line, std::min(next + 1, file.drawCount()),
                         concat(call.method->name, "(", traceOf(call).arguments, ")"),
                         errorOf(call)});
    }
    return notes;
}

std::vector<protocol::Finding> advise(Replayer& replayer) {
    using Severity = protocol::Finding::Severity;
    std::vector<protocol::Finding> findings;
    for (const protocol::CallNote& note : listMessages(replayer.file()))
        findings.push_back({note.draw, Severity::Error, "api-error", note.error,
                            concat(note.call, " fails with ", note.error, ". Check its arguments."),
                            note.call.substr(0, note.call.find('('))});
    for (std::uint32_t draw = 1; draw <= replayer.file().drawCount(); ++draw) {
        player::reportProgress("Examining the draws", draw, replayer.file().drawCount());
        replayer.seekBefore(draw);
        if (!replayer.rasterizes(draw) || writesBeyondTargets(replayer.deviceOf(draw)) ||
            countProbe(replayer, draw, Probe::upTo(Step::Depth)) > 0)
            continue;
        const auto* obstacle = std::ranges::find_if(obstacles, [&](const Obstacle& one) {
            return countProbe(replayer, draw, Probe::upTo(one.step)) == 0;
        });
        if (obstacle != std::end(obstacles))
            findings.push_back({draw, Severity::Warning, "wrote-nothing", obstacle->cause,
                                concat("It writes no colour: ", obstacle->text), "", true});
    }
    std::ranges::stable_sort(findings, {}, &protocol::Finding::draw);
    return findings;
}

} // namespace stillframe::d3d
