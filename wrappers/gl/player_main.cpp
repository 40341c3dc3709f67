// The OpenGL player: answers the server's questions about one capture.
#include "base/os/warm_heap.h"
#include "player/fidelity/fidelity.h"
#include "player/serve.h"
#include "wrappers/gl/backend/debug/call_notes.h"
#include "wrappers/gl/backend/shaders/questions.h"
#include "wrappers/gl/export/export.h"
#include "wrappers/gl/reduce/soundness.h"

#include <iostream>

namespace stillframe::gl {
namespace {

[[noreturn]] void serve(const char* captureFile, const char* statusFile) {
    using namespace protocol;
    player::PlayerLoop loop(statusFile);
    std::optional<Recording> opened;
    std::optional<Backend> started;
    const auto recording = [&]() -> const Recording& {
        if (!opened)
            adoptEnvironment(opened.emplace(captureFile, player::checkpointAskedFor()).info());
        return *opened;
    };
    const auto backend = [&]() -> Backend& {
        return started ? *started : started.emplace(recording());
    };
    const auto backendFor = [&](std::uint32_t draw) -> Backend& {
        requireCapturedInputs(backend(), draw);
        return backend();
    };
    player::serveFrame(loop, {recording, backend});
    const auto draft = [&](std::uint64_t frame) {
        return std::make_unique<Draft>(recording().file(), recording().draws().findFrame(frame));
    };
    player::serveReports(loop, {backend, draft,
                                [&](std::uint64_t frame) { return exportFrame(*draft(frame)); },
                                [&](std::size_t end, Soundness wanted) {
                                    return replaysSoundly(backend().replayer(), end, wanted);
                                }});
    loop.on<TraceShader>(
        [&](const auto& asked) { return traceShader(backendFor(asked.draw), asked); });
    loop.on<GetShaderValues>([&](const auto& asked) {
        return shaderValues(backendFor(asked.draw).checkedReplayer(), asked);
    });
    loop.on<FindNotFinite>([&](const auto& asked) {
        return findNotFinite(backendFor(asked.draw).checkedReplayer(), asked.draw);
    });
    loop.on<GetCallStack>(
        [&](const auto& asked) { return callStackOf(recording().file(), asked.draw); });
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    std::_Exit(0);
}

} // namespace
} // namespace stillframe::gl

int main(int count, char** arguments) try {
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    stillframe::os::keepHeapWarm(96); // each replay makes the buffers that the frame writes again
    stillframe::gl::serve(arguments[1], arguments[2]);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
