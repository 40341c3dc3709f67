// The requests about what a draw uses.
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/outputs.h"
#include "wrappers/gl/backend/inspect/pipeline.h"
#include "wrappers/gl/backend/inspect/resources.h"
#include "wrappers/gl/backend/inspect/texels.h"
#include "wrappers/gl/session.h"

namespace stillframe::gl {

void serveInspection(player::PlayerLoop& loop, Session& session) {
    using namespace protocol;
    const auto pipelines = std::make_shared<std::optional<PipelineReader>>();
    loop.on<GetPipeline>([&, pipelines](const auto& request) {
        return (*pipelines ? **pipelines : pipelines->emplace(session.replayer())).read(request);
    });
    loop.on<GetResources>(
        [&](const auto& request) { return listResources(session.replayer(), request); });
    loop.on<GetTexels>(
        [&](const auto& request) { return readTexels(session.replayer(), request); });
    loop.on<GetMesh>([&](const auto& request) {
        requireCapturedInputs(session.replayer(), request.draw);
        return readMesh(session.replayer(), request);
    });
    loop.on<GetBufferData>(
        [&](const auto& request) { return readBufferData(session.replayer(), request); });
    loop.on<ListOutputs>(
        [&](const auto& asked) { return listOutputs(session.checkedReplayer(), asked); });
    loop.on<ReadOutput>(
        [&](const auto& asked) { return readOutput(session.checkedReplayer(), asked); });
    loop.on<ReplaceOutput>([&](const auto& asked) {
        replaceOutput(session.checkedReplayer(), asked);
        return ReplaceOutput::Reply();
    });
}

} // namespace stillframe::gl
