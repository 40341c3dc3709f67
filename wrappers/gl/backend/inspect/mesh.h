// The mesh of a draw, before and after the vertex stages. The player's thread.
#pragma once

#include "player/mesh_builder.h"
#include "wrappers/gl/backend/inspect/draw_calls.h"

namespace stillframe::gl {

using player::NoMesh;

// Brings the driver to where the draw's calls can be run one by one. Throws NoMesh.
DrawCalls prepareMesh(Replayer& replayer, std::uint32_t draw);
// Invalidates the replay if drawing without fragments would still leave a trace.
void setAsideEffects(Replayer& replayer, const DrawCalls& draw);

// After prepareMesh.
void readMeshInput(Replayer& replayer, const DrawCalls& draw, player::MeshBuilder& into);
player::OutputMesh readMeshOutput(Replayer& replayer, const DrawCalls& draw, bool onlyPositions);

// The mode of a call that draws geometry.
GLenum modeOf(Call call);
std::string modeName(GLenum mode);
player::Topology topologyOf(GLenum mode);

} // namespace stillframe::gl
