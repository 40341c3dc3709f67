#include "player/serve.h"

#include "player/debug/questions.h"
#include "player/fidelity/fidelity.h"
#include "player/inspect/frames.h"
#include "player/inspect/questions.h"
#include "player/profile/profiler.h"
#include "player/profile/time_spent.h"

namespace stillframe::player {
namespace {

using namespace protocol;

// What is worth keeping between requests.
struct Memory {
    std::vector<Experiment> experiments;
    Unrepeated unrepeated;
    ResourceSurvey survey;
    std::optional<GetBindings::Reply> bindings;
    std::optional<Profiler> profiler;
};

template <class Request>
void answer(PlayerLoop& loop, const Capture& capture,
            typename Request::Reply (*question)(Backend&, const Request&)) {
    loop.on<Request>([=](const Request& request) { return question(capture.backend(), request); });
}

void serveReplays(PlayerLoop& loop, const Capture& capture, const std::shared_ptr<Memory>& memory) {
    loop.on<SetExperiments>([=](const auto& request) {
        memory->unrepeated.clear();
        memory->survey.clear();
        capture.backend().setExperiments(request.experiments);
        memory->experiments = request.experiments;
        return Empty();
    });
    loop.on<CheckFidelity>([=](const auto& request) {
        return checkFidelity(capture.backend(), request.frame, !memory->experiments.empty(),
                             memory->unrepeated);
    });
    loop.on<GetReplayedImage>([=](const auto& request) {
        const std::size_t frame = capture.recording().draws().findFrame(request.frame);
        if (memory->unrepeated.contains(frame))
            return memory->unrepeated[frame];
        if (auto picture = capture.backend().finalPicture(frame))
            return std::move(*picture);
        throw BadRequest("the frame ends with no picture. Ask for that of a draw instead.");
    });
    loop.on<GetResources>([=](const auto& request) {
        return listResources(capture.backend(), request, memory->survey);
    });
}

void serveProfiles(PlayerLoop& loop, const Capture& capture,
                   const std::shared_ptr<Memory>& memory) {
    const auto profiler = [=]() -> Profiler& {
        return memory->profiler ? *memory->profiler : memory->profiler.emplace(capture.backend());
    };
    loop.on<GetCounters>([=](const auto&) { return profiler().counters(); });
    loop.on<Profile>([=](const auto& request) { return profiler().profile(request); });
    loop.on<GetBounds>([=](const auto& request) {
        return measureBounds(capture.backend(), profiler().timer(), request);
    });
    loop.on<GetBindings>([=](const auto&) {
        return memory->bindings ? *memory->bindings
                                : memory->bindings.emplace(capture.backend().drawBindings());
    });
}

} // namespace

void serveFrame(PlayerLoop& loop, const Capture& capture) {
    const auto memory = std::make_shared<Memory>();
    loop.on<GetEvents>([=](const auto&) { return listEvents(capture.recording()); });
    loop.on<GetFrames>([=](const auto&) { return listFrames(capture.recording()); });
    loop.on<GetTimeSpent>(
        [=](const auto& request) { return findTimeSpent(capture.recording(), request.frame); });
    loop.on<GetCallLog>(
        [=](const auto& request) { return listCalls(capture.recording(), request.frame); });
    loop.on<GetMessages>([=](const auto&) { return capture.backend().messages(); });
    loop.on<GetAdvice>(
        [=](const auto& request) { return advise(capture.backend(), request.quick); });
    // It is only shown, and floats would be four times as much to send.
    loop.on<GetDrawImage>([=](const auto& request) {
        Image picture = pictureAfter(capture.backend(), request.draw);
        return picture.format == PixelFormat::Rgba8 ? std::move(picture) : toRgba8(picture);
    });
    serveReplays(loop, capture, memory);
    serveProfiles(loop, capture, memory);
    answer(loop, capture, readPipeline);
    answer(loop, capture, readTexels);
    answer(loop, capture, readBufferData);
    answer(loop, capture, readMesh);
    answer(loop, capture, listOutputs);
    answer(loop, capture, readOutput);
    answer(loop, capture, replaceOutput);
    answer(loop, capture, hashOutputs);
    answer(loop, capture, checkExperiment);
    answer(loop, capture, overlayPicture);
    answer(loop, capture, pixelHistory);
}

} // namespace stillframe::player
