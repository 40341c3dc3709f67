// Which call of a draw gives which row of its mesh. The player's thread, after prepareMesh.
#pragma once

#include "wrappers/gl/backend/inspect/draw_calls.h"

#include <functional>

namespace stillframe::gl {

struct VertexRow {
    std::uint64_t row = 0;
    std::size_t call = 0;        // among the draw's
    std::uint64_t rowInCall = 0; // a call may draw arrays, or give a single vertex
    bool fromArrays = false;
    // As the shader sees them; only from arrays.
    std::uint32_t id = 0;
    std::uint32_t instance = 0;
    std::uint32_t subDraw = 0;
    bool amongSubDraws = false;
};

struct RowSearch {
    std::optional<VertexRow> found; // the first that is wanted
    std::uint64_t rows = 0;         // before it, or in all
};

// It runs those calls of a display list that set arrays.
RowSearch findRow(Replayer& replayer, const DrawCalls& draw,
                  const std::function<bool(const VertexRow&)>& wanted);

// Whether the call draws, or is part of the frame of a glBegin.
bool makesVertices(Call call);

} // namespace stillframe::gl
