// The OpenGL player: answers the server's questions about one capture.
#include "base/os/warm_heap.h"
#include "wrappers/gl/backend/inspect/events.h"
#include "wrappers/gl/backend/inspect/fidelity.h"
#include "wrappers/gl/backend/inspect/pictures.h"
#include "wrappers/gl/session.h"

#include <iostream>

namespace stillframe::gl {

using namespace protocol;

void serveFrame(player::PlayerLoop& loop, Session& session) {
    loop.on<GetEvents>([&](const auto&) { return listEvents(session.file()); });
    loop.on<GetCallLog>([&](const auto&) { return listCalls(session.file()); });
    loop.on<GetDrawImage>(
        [&](const auto& request) { return pictureAfter(session.replayer(), request.draw); });
    loop.on<GetReplayedImage>([&](const auto&) {
        if (const std::optional<Image>& counted = session.unrepeatedPicture())
            return *counted;
        if (std::optional<Image> picture = finalPicture(session.replayer()))
            return std::move(*picture);
        throw player::BadRequest("the frame ends with no picture. Ask for that of a draw instead.");
    });
    loop.on<CheckFidelity>([&](const auto&) {
        return checkFidelity(session.replayer(), session.unrepeatedPicture());
    });
}

} // namespace stillframe::gl

int main(int count, char** arguments) try {
    using namespace stillframe;
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    os::keepHeapWarm();
    player::PlayerLoop loop(arguments[2]);
    gl::Session session(arguments[1]);
    for (const auto serve :
         {gl::serveFrame, gl::serveInspection, gl::serveDebugging, gl::serveProfiling})
        serve(loop, session);
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    std::_Exit(0);
} catch (const std::exception& error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
}
