// The requests about why a picture is wrong.
#include "protocol/link/shader_messages.h"
#include "wrappers/d3d/backend/debug/questions.h"
#include "wrappers/d3d/replay/player.h"

namespace stillframe::d3d {
namespace {

template <class Request>
typename Request::Reply refuseToStep(const Request& /*request*/) {
    throw player::BadRequest("only OpenGL's shaders can be stepped through. For Direct3D, see the "
                             "shader's disassembly, and its output in the pixel's history.");
}

} // namespace

void serveDebugging(player::PlayerLoop& loop, Player& player) {
    using namespace protocol;
    loop.on<SetExperiments>([&](const auto& request) {
        setExperiments(player.replayer(), request.experiments);
        return Empty();
    });
    loop.on<CheckExperiment>([&](const auto& request) {
        checkExperiment(player.replayer(), request.experiment);
        return Empty();
    });
    loop.on<GetOverlay>(
        [&](const auto& asked) { return overlayPicture(player.replayer(), asked); });
    loop.on<GetPixelHistory>(
        [&](const auto& asked) { return pixelHistory(player.replayer(), asked); });
    loop.on<GetAdvice>([&](const auto&) { return advise(player.replayer()); });
    loop.on<GetMessages>([&](const auto&) { return listMessages(player.file()); });
    loop.on<GetCallStack>([](const auto&) -> CallNote {
        throw player::BadRequest("captures of Direct3D hold no call stacks. Use FC/CaptureLog.txt "
                                 "to see what leads up to the draw.");
    });
    loop.on<TraceShader>(refuseToStep<TraceShader>);
    loop.on<GetShaderValues>(refuseToStep<GetShaderValues>);
    loop.on<FindNotFinite>(refuseToStep<FindNotFinite>);
}

} // namespace stillframe::d3d
