// The player as the server knows it. It runs the real one under Wine, hands it the capture's
// blocks, since MinGW has no Zstandard to unpack them, and then carries the server's requests.
#include "base/os/environment.h"
#include "base/os/file.h"
#include "protocol/file/container.h"
#include "protocol/link/bridge.h"
#include "protocol/link/channel.h"
#include "protocol/link/player_messages.h"
#include "protocol/link/player_sandbox.h"
#include "wrappers/inject/wine/confinement.h"
#include "wrappers/inject/wine/loopback.h"
#include "wrappers/inject/wine/wine.h"

#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace stillframe::inject {
namespace {

using namespace protocol;
using namespace std::chrono_literals;

// Wine may first have to make its prefix.
constexpr std::chrono::minutes timeToStart{3};

void putFirst(const char* variable, const std::string& settings) {
    const char* users = std::getenv(variable);
    ::setenv(variable, (users != nullptr ? settings + ';' + users : settings).c_str(), 1);
}

void setUpWine() {
    if (prefixIs32Bit())
        throw std::runtime_error("the player is a 64-bit program, and WINEPREFIX is for 32-bit "
                                 "ones alone. Save the capture, and open it with another prefix.");
    ::setenv("WINEDEBUG", "-all", 0);
    // On a second thread, a driver's crash would be blamed on the wrong call.
    putFirst("WINE_D3D_CONFIG", "csmt=0");
    // Nobody is there to answer a dialog.
    putFirst("WINEDLLOVERRIDES", "mscoree,mshtml=;winedbg.exe=d");
}

pid_t start(const std::vector<std::string>& command) {
    const pid_t child = ::fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start Wine");
    if (child > 0)
        return child;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::setsid(); // so that it cannot type into the user's terminal
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    try {
        execute(command);
    } catch (const std::exception& error) {
        std::cerr << "Error: " << error.what() << '\n';
    }
    std::_Exit(1);
}

// What Wine made within the sandbox would be lost. It saves a new prefix's registry as it ends.
void makePrefix(const std::string& wine, PlayerStatus& status) {
    const auto saved = [] { return std::filesystem::exists(winePrefix() / "user.reg"); };
    if (saved())
        return;
    const pid_t maker = start({wine, "cmd", "/c", "exit"});
    const auto deadline = std::chrono::steady_clock::now() + timeToStart;
    for (int ending = -1; std::chrono::steady_clock::now() < deadline; ++status.heartbeat) {
        ::waitpid(maker, &ending, WNOHANG);
        if (ending > 0 || (ending == 0 && (saved() || !std::filesystem::exists(winePrefix()))))
            return;
        std::this_thread::sleep_for(100ms);
    }
}

struct StartedPlayer {
    pid_t process;
    os::Socket link;
};

StartedPlayer startPlayer(const std::vector<std::string>& command, PlayerStatus& status) {
    Loopback loopback;
    os::setVariable(bridgeVariable, loopback.address());
    const auto deadline = std::chrono::steady_clock::now() + timeToStart;
    for (int tried = 0; tried < startsUnderWine && std::chrono::steady_clock::now() < deadline;
         ++tried) {
        const pid_t player = start(command);
        while (std::chrono::steady_clock::now() < deadline && ::waitpid(player, {}, WNOHANG) == 0) {
            ++status.heartbeat;
            if (os::Socket link = loopback.accept(100ms); link.valid())
                return {player, std::move(link)};
        }
    }
    throw std::runtime_error("Wine did not start the player. Check that `wine cmd` runs, and that "
                             "the package wine64 is installed.");
}

// Each is a CaptureBlock message; CaptureFinished follows the last.
void sendBlocks(const ContainerReader& capture, int link, PlayerStatus& status) {
    Channel channel(link);
    for (std::size_t index = 0; index < capture.blockCount(); ++index) {
        ++status.heartbeat;
        if (capture.blockType(index) != BlockType::Spare)
            channel.sendPayload(MessageType::CaptureBlock, 0, encode(capture.blockType(index)),
                                capture.readBlock(index));
    }
    channel.sendPayload(MessageType::CaptureFinished, 0, {});
}

// The server tells the user how this process ended, so it ends as the player did.
int endLike(pid_t player) {
    int status = 0;
    ::waitpid(player, &status, 0);
    if (WIFSIGNALED(status) || WEXITSTATUS(status) == crashStatus) {
        ::prctl(PR_SET_DUMPABLE, 0);
        ::raise(WIFSIGNALED(status) ? WTERMSIG(status) : SIGSEGV);
    }
    return WEXITSTATUS(status);
}

int play(const char* file, const char* statusFile) {
    const ContainerReader capture(file, std::stoul(os::variable(checkpointVariable, "0")));
    auto& status = *static_cast<PlayerStatus*>(os::mapShared(statusFile, sizeof(PlayerStatus)));
    const std::string wine = std::filesystem::absolute(findWine());
    const std::string program = windowsProgram("stillframe-player-d3d.exe");
    const std::string statusPath = std::filesystem::absolute(statusFile);
    setUpWine();
    if (const std::string cache = os::variable(playerCacheVariable); !cache.empty()) {
        makePrefix(wine, status);
        Confinement{winePrefix(), {cache, statusPath}, {wine, program}}.enterIfPossible();
    }
    const auto [player, link] = startPlayer({wine, program, statusPath}, status);
    sendBlocks(capture, link.get(), status);
    relay(link.get(), STDIN_FILENO);
    return endLike(player);
}

} // namespace
} // namespace stillframe::inject

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "This program is started by `stillframe`; use that command.\n";
        return 2;
    }
    try {
        return stillframe::inject::play(arguments[1], arguments[2]);
    } catch (const std::exception& error) {
        stillframe::protocol::Channel server(STDIN_FILENO);
        while (const auto request = server.receive())
            server.fail(request->id, {false, error.what()});
        return 1;
    }
}
