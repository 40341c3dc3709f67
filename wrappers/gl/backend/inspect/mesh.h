// The mesh of a draw, before and after the vertex stages. The player's thread.
#pragma once

#include "player/player_loop.h"
#include "protocol/link/inspection_messages.h"
#include "wrappers/gl/backend/inspect/draw_calls.h"

namespace stillframe::gl {

// The draw has no mesh, or it cannot be had. The message is for the user.
class NoMesh : public player::BadRequest {
public:
    using BadRequest::BadRequest;
};

protocol::Mesh readMesh(Replayer& replayer, const protocol::GetMesh& request);

struct ClipPrimitive {
    std::uint8_t corners = 3;
    std::array<std::array<float, 4>, 3> positions{};
};

struct ClipPrimitives {
    std::vector<ClipPrimitive> all; // strips, fans, quads and polygons are split up
    bool whole = true;              // false if some were clipped away, or are past the limit
};

// What the draw hands to the rasterizer, before clipping and culling. Throws NoMesh. It seeks by
// itself, and may invalidate the replay, so seek again afterwards; after most draws that costs
// nothing.
ClipPrimitives clipPrimitives(Replayer& replayer, std::uint32_t draw);

// Brings the driver to where the draw's calls can be run one by one. Throws NoMesh.
DrawCalls prepareMesh(Replayer& replayer, std::uint32_t draw);
// Invalidates the replay if drawing without fragments would still leave a trace.
void setAsideEffects(Replayer& replayer, const DrawCalls& draw);

// The parts of it, at the draw's start. Each gives the whole mesh.
protocol::Mesh readMeshInput(Replayer& replayer, const DrawCalls& draw);
protocol::Mesh readMeshOutput(Replayer& replayer, const DrawCalls& draw, bool onlyPositions,
                              bool& whole);

// Splits the rows from `first` up to `end` into points, lines or triangles. Patches give points.
void assemble(protocol::Mesh& mesh, GLenum mode, std::uint32_t first, std::uint32_t end);
// Adds the mode to the mesh's topology, unless it is there.
void noteTopology(protocol::Mesh& mesh, GLenum mode);
void addNote(protocol::Mesh& mesh, const std::string& note);
// The mode of a call that draws geometry.
GLenum modeOf(Call call);

} // namespace stillframe::gl
