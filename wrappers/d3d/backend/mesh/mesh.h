// The vertices that go into a draw, and those that it hands to the rasterizer. The replay must
// stand before the draw. Each throws NoMesh.
#pragma once

#include "wrappers/d3d/backend/mesh/vertex_fetch.h"

namespace stillframe::d3d {

void readInputMesh(const VertexFetch& fetch, player::MeshBuilder& into);
player::OutputMesh readOutputMesh(Replayer& replayer, std::uint32_t draw, bool onlyPositions);

// Each version's part of that: the primitives may share rows, and have no column yet.
player::OutputMesh shadeVertices9(Replayer& replayer, std::uint32_t draw, bool onlyPositions);
player::OutputMesh streamVertices11(Replayer& replayer, std::uint32_t draw, bool onlyPositions);

} // namespace stillframe::d3d
