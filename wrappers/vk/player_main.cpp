// The Vulkan player: answers the server's questions about one capture.
#include "base/os/warm_heap.h"
#include "player/programs_environment.h"
#include "player/serve.h"
#include "protocol/link/debugging_messages.h"
#include "wrappers/vk/backend/backend.h"
#include "wrappers/vk/backend/shaders/questions.h"
#include "wrappers/vk/export/export.h"

#include <iostream>

int main(int count, char** arguments) try {
    using namespace stillframe;
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    os::keepHeapWarm();
    player::PlayerLoop loop(arguments[2]);
    std::optional<vk::PlayedRecording> opened;
    std::optional<vk::Backend> started;
    const auto recording = [&]() -> const vk::PlayedRecording& {
        if (!opened)
            player::adoptEnvironment(
                opened.emplace(arguments[1], player::checkpointAskedFor()).info());
        return *opened;
    };
    const auto backend = [&]() -> vk::Backend& {
        return started ? *started : started.emplace(recording());
    };
    player::serveFrame(loop, {recording, backend});
    const auto draft = [&](std::uint64_t frame) {
        return std::make_unique<vk::Draft>(recording().file(), recording().survey(),
                                           recording().draws().findFrame(frame));
    };
    player::serveReports(
        loop, {backend, draft, [&](std::uint64_t frame) { return exportFrame(*draft(frame)); }});
    loop.on<protocol::TraceShader>(
        [&](const auto& asked) { return traceShader(backend(), asked); });
    loop.on<protocol::GetShaderValues>(
        [&](const auto& asked) { return shaderValues(backend(), asked); });
    loop.on<protocol::FindNotFinite>(
        [&](const auto& asked) { return findNotFinite(backend(), asked); });
    loop.on<protocol::GetCallStack>(
        [&](const auto& asked) { return recording().callStackOf(asked.draw); });
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    std::_Exit(0);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
