#include "wrappers/gl/backend/shaders/vertex_rows.h"

#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/vertex_values.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

bool givesOneVertex(Call call) {
    const auto format = attributeSetBy(call);
    return call.command().action == Action::ArrayElement || (format && placesVertex(*format));
}

// Counts on from `row`. True once it is the wanted one.
bool findInArrays(Replayer& replayer, Call call, VertexRow& row,
                  const std::function<bool(const VertexRow&)>& wanted) {
    const Features& features = replayer.device().features();
    const PreparedCall prepared(call, replayer.names(), features);
    const std::vector<SubDraw> draws = subDrawsOf(features, prepared.arguments());
    row.fromArrays = true;
    row.amongSubDraws = draws.size() > 1;
    for (row.subDraw = 0; row.subDraw < draws.size(); ++row.subDraw) {
        const SubDraw& draw = draws[row.subDraw];
        const auto vertices = readVertices(features, call.arguments().get(Role::Type), draw);
        for (row.instance = 0; row.instance < draw.instances; ++row.instance) {
            for (const GLint64 vertex : vertices) {
                row.id = std::uint32_t(vertex);
                if (vertex == restartVertex)
                    continue;
                if (wanted(row))
                    return true;
                ++row.row;
                ++row.rowInCall;
            }
        }
    }
    return false;
}

} // namespace

bool makesVertices(Call call) {
    return drawKindOf(call) != DrawKind::None || givesOneVertex(call) ||
           call.command().action == Action::End || call.id() == Id::glPrimitiveRestartNV;
}

RowSearch findRow(Replayer& replayer, const DrawCalls& draw,
                  const std::function<bool(const VertexRow&)>& wanted) {
    VertexRow row;
    for (std::size_t at = 0; at < draw.calls.size(); ++at) {
        const Call call = draw.calls[at];
        const Command& command = call.command();
        row = {row.row, at};
        if (command.action == Action::DrawFeedback || command.purpose == Purpose::Evaluate ||
            command.purpose == Purpose::EvaluateMesh || command.purpose == Purpose::Rectangle)
            throw player::BadRequest(fmt::format("the driver makes the vertices of {} itself, so "
                                                 "none can be singled out. Trace a pixel instead.",
                                                 command.name));
        if (command.has(Trait::Arrays)) {
            if (findInArrays(replayer, call, row, wanted))
                return {row, row.row};
        } else if (givesOneVertex(call)) {
            if (wanted(row))
                return {row, row.row};
            ++row.row;
        } else if (call.id() == Id::sfVertexArray || command.has(Trait::ArrayState)) {
            replayer.executor().run(call);
        }
    }
    return {std::nullopt, row.row};
}

} // namespace stillframe::gl
