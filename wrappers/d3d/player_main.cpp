// The Direct3D player: answers the server's questions about one capture.
#include "base/os/process.h"
#include "player/serve.h"
#include "protocol/link/bridge.h"
#include "wrappers/d3d/backend/player.h"
#include "wrappers/d3d/system/text.h"

int main() try {
    using namespace stillframe;
    using namespace stillframe::d3d;
    std::string statusFile = os::thisProcess().arguments;
    std::erase(statusFile, '"');
    if (statusFile.empty()) {
        tell("this program is started by `stillframe`; use that command.");
        return 2;
    }
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG {
        return TerminateProcess(GetCurrentProcess(), protocol::crashStatus);
    });
    player::PlayerLoop loop(statusFile.c_str());
    Player parts(receiveBlocks());
    player::serveFrame(loop, {[&]() -> const player::Recording& { return parts.recording(); },
                              [&]() -> player::Backend& { return parts.backend(); }});
    loop.run();
    // Nothing is left to save, and a driver may take long to tidy up.
    return TerminateProcess(GetCurrentProcess(), 0);
} catch (const std::exception& error) {
    stillframe::d3d::tell(error.what());
    return 1;
}
