// The requests about what a draw uses.
#include "wrappers/d3d/backend/inspect/mesh.h"
#include "wrappers/d3d/backend/inspect/outputs.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/backend/inspect/resources.h"
#include "wrappers/d3d/replay/player.h"

namespace stillframe::d3d {

void serveInspection(player::PlayerLoop& loop, Player& player) {
    using namespace protocol;
    loop.on<GetPipeline>([&](const auto& asked) { return readPipeline(player.replayer(), asked); });
    loop.on<GetResources>(
        [&](const auto& asked) { return listResources(player.replayer(), asked); });
    loop.on<GetTexels>([&](const auto& asked) { return readTexels(player.replayer(), asked); });
    loop.on<GetMesh>([&](const auto& asked) { return readMesh(player.replayer(), asked); });
    loop.on<GetBufferData>(
        [&](const auto& asked) { return readBufferData(player.replayer(), asked); });
    loop.on<ListOutputs>([&](const auto& asked) { return listOutputs(player.replayer(), asked); });
    loop.on<ReadOutput>([&](const auto& asked) { return readOutput(player.replayer(), asked); });
    loop.on<ReplaceOutput>([&](const auto& asked) {
        replaceOutput(player.replayer(), asked);
        return ReplaceOutput::Reply();
    });
}

} // namespace stillframe::d3d
