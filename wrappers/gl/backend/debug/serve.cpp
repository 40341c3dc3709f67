// The requests about why a picture is wrong.
#include "wrappers/gl/advice/advice.h"
#include "wrappers/gl/backend/debug/call_notes.h"
#include "wrappers/gl/backend/debug/experiment_check.h"
#include "wrappers/gl/backend/debug/overlays.h"
#include "wrappers/gl/backend/debug/pixel_history.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/shaders/questions.h"
#include "wrappers/gl/session.h"

namespace stillframe::gl {

void serveDebugging(player::PlayerLoop& loop, Session& session) {
    using namespace protocol;
    const auto replayerFor = [&session](std::uint32_t draw) -> Replayer& {
        requireCapturedInputs(session.checkedReplayer(), draw);
        return session.checkedReplayer();
    };
    loop.on<SetExperiments>([&](const auto& request) {
        session.unrepeatedPicture().reset();
        setExperiments(session.checkedReplayer(), request.experiments);
        return SetExperiments::Reply();
    });
    loop.on<CheckExperiment>([&](const auto& request) {
        checkExperiment(session.checkedReplayer(), request.experiment);
        return CheckExperiment::Reply();
    });
    loop.on<GetOverlay>(
        [&](const auto& request) { return overlayPicture(session.checkedReplayer(), request); });
    loop.on<GetPixelHistory>(
        [&](const auto& request) { return pixelHistory(session.checkedReplayer(), request); });
    loop.on<TraceShader>(
        [=](const auto& request) { return traceShader(replayerFor(request.draw), request); });
    loop.on<GetShaderValues>(
        [=](const auto& request) { return shaderValues(replayerFor(request.draw), request); });
    loop.on<FindNotFinite>([=](const auto& request) {
        return findNotFinite(replayerFor(request.draw), request.draw);
    });
    loop.on<GetAdvice>([&](const auto&) { return advise(session.checkedReplayer()); });
    loop.on<GetMessages>([&](const auto&) { return listMessages(session.checkedReplayer()); });
    loop.on<GetCallStack>(
        [&](const auto& request) { return callStackOf(session.file(), request.draw); });
}

} // namespace stillframe::gl
