// The OpenGL player: answers the server's questions about one capture.
#include "wrappers/common/player_loop.h"
#include "wrappers/gl/inspect/events.h"
#include "wrappers/gl/inspect/pictures.h"
#include "wrappers/gl/inspect/profiler.h"

#include <iostream>

namespace {

using namespace stillframe;
using namespace stillframe::protocol;

// Each part is made when a request first needs it; one that fails is tried again by the next.
class Player {
public:
    explicit Player(const char* path) : m_path(path) {}

    const gl::CaptureFile& file() {
        if (!m_file)
            gl::adoptEnvironment(m_file.emplace(m_path).info());
        return *m_file;
    }
    gl::Replayer& replayer() { return m_replayer ? *m_replayer : m_replayer.emplace(file()); }
    gl::Profiler& profiler() { return m_profiler ? *m_profiler : m_profiler.emplace(replayer()); }

private:
    const char* m_path;
    std::optional<gl::CaptureFile> m_file;
    std::optional<gl::Replayer> m_replayer;
    std::optional<gl::Profiler> m_profiler;
};

void serve(const char* capture, const char* status) {
    common::PlayerLoop loop(status);
    Player player(capture);
    loop.on<GetEvents>([&](const auto&) { return gl::listEvents(player.file()); });
    loop.on<GetCallLog>([&](const auto&) { return gl::listCalls(player.file()); });
    loop.on<GetDrawImage>(
        [&](const auto& request) { return gl::pictureAfter(player.replayer(), request.draw); });
    loop.on<GetReplayedImage>([&](const auto&) {
        if (std::optional<Image> picture = gl::finalPicture(player.replayer()))
            return std::move(*picture);
        throw common::BadRequest("the frame ends with no picture. Ask for that of a draw instead.");
    });
    loop.on<CheckFidelity>([&](const auto&) { return gl::checkFidelity(player.replayer()); });
    loop.on<GetCounters>([&](const auto&) { return player.profiler().counters(); });
    loop.on<Profile>([&](const auto& request) { return player.profiler().profile(request); });
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    std::_Exit(0);
}

} // namespace

int main(int count, char** arguments) try {
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    serve(arguments[1], arguments[2]);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
