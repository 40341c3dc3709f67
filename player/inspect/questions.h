// What a draw uses (docs/inspecting.md). The player's thread.
#pragma once

#include "player/backend.h"
#include "protocol/link/diff_messages.h"
#include "protocol/link/inspection_messages.h"

namespace stillframe::player {

protocol::Image pictureAfter(Backend& backend, DrawId draw);
protocol::Pipeline readPipeline(Backend& backend, const protocol::GetPipeline& request);
protocol::Texels readTexels(Backend& backend, const protocol::GetTexels& request);
protocol::BufferData readBufferData(Backend& backend, const protocol::GetBufferData& request);
protocol::Mesh readMesh(Backend& backend, const protocol::GetMesh& request);

// Each resource of the frame with the draws that use it. It takes a replay, so it is kept.
using ResourceSurvey = std::map<ResourceId, protocol::Resource>;
std::vector<protocol::Resource>
listResources(Backend& backend, const protocol::GetResources& request, ResourceSurvey& survey);

// All that a draw writes, image by image and stretch by stretch.
std::vector<protocol::Output> listOutputs(Backend& backend, const protocol::ListOutputs& request);
protocol::OutputContents readOutput(Backend& backend, const protocol::ReadOutput& request);
std::vector<std::uint64_t> hashOutputs(Backend& backend, const protocol::HashOutputs& request);
protocol::Empty replaceOutput(Backend& backend, const protocol::ReplaceOutput& request);

// Any letter case. Refuses a name that nothing of that kind has now, and lists those that exist.
ResourceId findResource(Backend& backend, View& view, const std::string& name, ResourceKind kind);
// Empty if nothing could be read.
std::optional<std::uint64_t> hashOf(const ImageContents& contents, std::uint64_t before = 0);
// The positions alone, four numbers to a row.
OutputMesh clipSpaceMesh(Backend& backend, DrawId draw);

} // namespace stillframe::player
