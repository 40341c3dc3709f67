#include "server/replay/player_process.h"

#include "base/os/file.h"
#include "protocol/link/bridge.h"
#include "protocol/link/player_sandbox.h"
#include "protocol/link/target_messages.h"
#include "server/launch/confinement.h"
#include "server/replay/player_loss.h"
#include "server/support/caller.h"
#include "server/support/error.h"

#include <cstring>

namespace stillframe::server::replay {

namespace fs = std::filesystem;
using protocol::Message;
using protocol::MessageType;
using protocol::PlayerStatus;

namespace {

// Apart from the user's other caches, whose compiled shaders and kernels other programs run.
fs::path playersCache(Runtime& runtime) {
    std::error_code error;
    fs::path cache = cacheFolder() / "player";
    if (cache.is_absolute())
        fs::create_directories(cache, error);
    if (cache.is_relative() || !os::mayAccess(cache.string(), os::Access::Write))
        fs::create_directories(cache = runtime.folder.path() / "player", error);
    return cache;
}

} // namespace

class PlayerProcess::StatusPage {
public:
    explicit StatusPage(fs::path path) : m_path(std::move(path)) {
        try {
            os::makePrivateFile(m_path.string());
            m_memory = os::mapShared(m_path.string(), sizeof(PlayerStatus));
        } catch (const std::system_error& error) {
            throw Error(Fault::Failed, "cannot write {}: {}. Set TMPDIR to a folder with room.",
                        m_path.string(), error.code().message());
        }
    }
    ~StatusPage() {
        os::unmapShared(m_memory, sizeof(PlayerStatus));
        os::removeFile(m_path.string());
    }

    const fs::path& path() const { return m_path; }
    const PlayerStatus& read() const { return *static_cast<const PlayerStatus*>(m_memory); }

private:
    fs::path m_path;
    void* m_memory = nullptr;
};

PlayerProcess::PlayerProcess(Runtime& runtime, const launch::Wrapper& wrapper,
                             const fs::path& capture, const Stretch& stretch,
                             const std::string& device)
    : m_runtime(runtime),
      m_status(std::make_unique<StatusPage>(runtime.folder.newPath("player-status"))) {
    const std::string player = wrapper.player.string();
    try {
        os::Socket playersEnd;
        std::tie(m_socket, playersEnd) = os::socketPair();
        os::limitBlocking(m_socket.get(), runtime.timeouts.player);
        os::Spawn spawn{.path = player,
                        .arguments = {player, capture.string(), m_status->path().string()},
                        .helperSocket = playersEnd.get()};
        spawn.environment.remove(protocol::linkVariable);
        spawn.environment.remove(protocol::bridgeVariable);
        spawn.environment.set(protocol::deviceVariable, device);
        spawn.environment.set(protocol::checkpointVariable, std::to_string(stretch.checkpoint));
        spawn.environment.set(protocol::drawsBeforeVariable, std::to_string(stretch.drawsBefore));
        spawn.environment.remove(protocol::playerCacheVariable);
        if (runtime.confinesPlayers) {
            const fs::path cache = playersCache(runtime);
            for (const std::string& name : wrapper.cacheVariables)
                spawn.environment.set(name, cache.string());
            launch::confine(spawn, wrapper, cache, m_status->path());
        }
        m_pid = runtime.children.start(spawn);
    } catch (const std::system_error& error) {
        throw Error(Fault::Failed, "cannot start the player {}: {}. Check the installation.",
                    player, error.code().message());
    }
}

PlayerProcess::~PlayerProcess() {
    m_runtime.children.discard(m_pid);
}

bool PlayerProcess::alive() const {
    return !m_runtime.children.waitFor(m_pid);
}

Message PlayerProcess::exchange(const Message& request,
                                const std::function<void(protocol::Progress)>& onProgress,
                                const std::function<bool()>& unwanted) {
    protocol::Channel channel(m_socket.get());
    if (!channel.sendPayload(request.type, ++m_lastId, request.payload))
        reportEnd();
    for (;;) {
        awaitMessage(unwanted);
        std::optional<Message> message = channel.receive();
        if (!message)
            reportEnd();
        if (message->type == MessageType::Progress)
            onProgress(protocol::decode<protocol::Progress>(message->payload));
        else if (message->id == m_lastId)
            return std::move(*message);
    }
}

void PlayerProcess::awaitMessage(const std::function<bool()>& unwanted) const {
    StallTimer heartbeat(m_runtime.timeouts.player);
    for (;;) {
        if (unwanted())
            throw Error(Fault::Interrupted, "nobody waits for the player's answer any longer.");
        if (os::awaitInput(m_socket.get(), waitSlice))
            return;
        // A helper that the driver forked can keep the socket open after a crash.
        if (!alive())
            reportEnd();
        if (heartbeat.stalled(m_status->read().heartbeat))
            reportLoss(fmt::format("hung for {} s and was ended with {}",
                                   m_runtime.timeouts.player.count(),
                                   os::signalName(os::killSignal)),
                       "If that call is only slow, raise --player-timeout");
    }
}

void PlayerProcess::reportEnd() const {
    const auto status = m_runtime.children.waitFor(m_pid, std::chrono::seconds(5));
    reportLoss(status ? status->describe() : "broke off its answer",
               "If it happens again, try another driver, or leave out that draw or counter");
}

void PlayerProcess::reportLoss(const std::string& what, std::string_view remedy) const {
    const auto textOf = [](const auto& field) {
        return std::string(field.data(), ::strnlen(field.data(), field.size()));
    };
    const PlayerStatus& status = m_status->read();
    const std::string call = textOf(status.call);
    const std::string driver = textOf(status.driver);
    const std::uint32_t draw = status.draw;
    const std::uint32_t lastDraw = status.lastDraw;
    std::string place = draw == 0 ? "outside the frame's draws" : fmt::format("at draw {}", draw);
    if (lastDraw > draw)
        place = fmt::format("among draws {} to {}", draw, lastDraw);
    throw PlayerLoss(
        fmt::format("the player {} in {}, {}, {}. The program and the capture are unharmed, and "
                    "the next request gets a new player. {}.",
                    what, call.empty() ? "its start-up" : call, place,
                    driver.empty() ? "before a driver was loaded" : "on the driver " + driver,
                    remedy),
        {what, call, lastDraw > draw ? 0 : draw});
}

} // namespace stillframe::server::replay
