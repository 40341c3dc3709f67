// Runs a whole draw with probes that note where each invocation first sets a NaN or an infinity.
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/shaders/probed_stage.h"
#include "wrappers/gl/backend/shaders/questions.h"
#include "wrappers/gl/backend/shaders/vertex_rows.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using glsl::Stage;
using protocol::NotFiniteLine;
using protocol::ShaderInvocation;

glsl::Recording runWholeDraw(Replayer& replayer, std::uint32_t draw, const ProbedStage& probed,
                             Stage stage, const DrawTarget& target) {
    const std::uint32_t words = (probed.probes().size() + 1) * glsl::wordsPerFinding;
    if (stage == Stage::Compute) {
        replayer.invalidate();
        return probed.record(ProbedStage::anyOne, words, [&] { replayer.runAgain(draw); });
    }
    DrawProbe probe(replayer, draw);
    const ScopedSwitch discard(GL_RASTERIZER_DISCARD,
                               stage != Stage::Fragment || glIsEnabled(GL_RASTERIZER_DISCARD));
    const Scratch scratch(target.size, target.outputFormat(), target.output, 0);
    if (target.framebuffer == 0)
        scratch.orientLikeWindow(replayer.device().features());
    glDisable(GL_BLEND);
    return probed.record(ProbedStage::anyOne, words, [&] { probe.draw(); });
}

std::optional<ShaderInvocation> rowOf(Replayer& replayer, std::uint32_t draw,
                                      const std::uint32_t* id) try {
    const RowSearch search = findRow(replayer, prepareMesh(replayer, draw), [&](const auto& row) {
        return row.fromArrays && row.id == id[0] && row.instance == id[1];
    });
    if (!search.found || callsOfDraw(replayer, draw).callsLists)
        return std::nullopt;
    return ShaderInvocation{ShaderInvocation::Kind::Vertex, std::uint32_t(search.rows)};
} catch (const player::BadRequest&) {
    return std::nullopt;
}

std::vector<NotFiniteLine> search(Replayer& replayer, std::uint32_t draw, Stage which) {
    seekStage(replayer, draw, which);
    const DebuggedStage stage(replayer, draw, which);
    const ProbedStage probed(replayer, stage, {.task = glsl::Recorder::Task::FindNotFinite});
    const DrawTarget target =
        which == Stage::Fragment ? targetOfDraw(replayer, draw, 0) : DrawTarget{.size = {1, 1}};
    const glsl::Recording recording = runWholeDraw(replayer, draw, probed, which, target);
    std::map<std::pair<std::size_t, std::uint32_t>, NotFiniteLine> byLine;
    for (std::size_t at = 0; at < probed.probes().size(); ++at) {
        const glsl::Probe& probe = probed.probes()[at];
        const std::uint32_t* finding = &recording.words[at * glsl::wordsPerFinding];
        const std::uint32_t* id = finding + 1;
        if (finding[0] == 0)
            continue;
        NotFiniteLine& line = byLine[{probe.unit, probe.line}];
        line = {stage.name(), std::uint32_t(probe.unit), probe.line, line.count + finding[0]};
        if (which == Stage::Vertex)
            line.example = rowOf(replayer, draw, id);
        else if (which == Stage::Compute)
            line.example = {ShaderInvocation::Kind::Compute, id[0], id[1], id[2]};
        else if (which == Stage::Geometry)
            line.example = {ShaderInvocation::Kind::Geometry, id[0], id[1]};
        else if (which == Stage::Control)
            line.example = {ShaderInvocation::Kind::Control, id[0], id[1]};
        else if (which == Stage::Fragment)
            line.example = {ShaderInvocation::Kind::Fragment, id[0],
                            stage.shader().originAtTop ? id[1] : target.size.height - 1 - id[1]};
    }
    std::vector<NotFiniteLine> lines;
    lines.reserve(byLine.size());
    for (auto& [place, line] : byLine)
        lines.push_back(std::move(line));
    return lines;
}

} // namespace

protocol::NotFiniteLines findNotFinite(Replayer& replayer, std::uint32_t draw) {
    const bool dispatch = draw != 0 && replayer.file().draw(draw).kind == DrawKind::Dispatch;
    std::vector<Stage> stages{dispatch ? Stage::Compute : Stage::Vertex};
    if (!dispatch && draw != 0) {
        replayer.seekBefore(draw);
        std::ranges::copy(stagesOfPrimitives(replayer), std::back_inserter(stages));
        stages.push_back(Stage::Fragment);
    }
    protocol::NotFiniteLines found;
    std::string obstacle;
    for (const Stage stage : stages) {
        try {
            std::ranges::copy(search(replayer, draw, stage), std::back_inserter(found.lines));
            continue;
        } catch (const player::BadRequest& error) {
            obstacle = error.what();
        } catch (const glsl::Untraceable& error) {
            obstacle = error.what();
        }
        found.warnings.push_back(
            fmt::format("The {} stage is not searched: {}", wordsFor(stage), obstacle));
    }
    if (found.warnings.size() == stages.size())
        throw player::BadRequest(obstacle);
    return found;
}

} // namespace stillframe::gl
