#include "player/player_loop.h"

#include "base/os/environment.h"
#include "base/os/file.h"
#include "player/long_work.h"
#include "protocol/link/server_socket.h"

namespace stillframe::player {
namespace {

using namespace protocol;

PlayerStatus unsharedStatus;
PlayerStatus* status = &unsharedStatus;
Channel channel(socketOfPlayer());
std::uint32_t currentRequest = 0;

void store(std::span<char> into, std::string_view text) {
    into[text.copy(into.data(), into.size() - 1)] = '\0';
}

} // namespace

void reportActivity(std::string_view activity) {
    store(status->call, activity);
    status->heartbeat.store(status->heartbeat.load(std::memory_order_relaxed) + 1,
                            std::memory_order_relaxed);
}

LongWork::LongWork(std::chrono::seconds allowance) {
    if (allowance.count() <= 0)
        return;
    const auto end = std::chrono::steady_clock::now() + allowance;
    m_heart.emplace(m_mutex, m_over, [this, end](const std::stop_token& stop) {
        std::unique_lock lock(m_mutex);
        while (!stop.stop_requested() && std::chrono::steady_clock::now() < end) {
            status->heartbeat.fetch_add(1, std::memory_order_relaxed);
            m_over.wait_for(lock, std::chrono::milliseconds(250));
        }
    });
}

std::size_t checkpointAskedFor() {
    return std::stoul(os::variable(checkpointVariable, "0"));
}

std::uint32_t numberOf(std::uint32_t draw) {
    static const auto before = std::uint32_t(std::stoul(os::variable(drawsBeforeVariable, "0")));
    return before + draw;
}

void reportDraw(std::uint32_t draw) {
    status->draw.store(draw == 0 ? 0 : numberOf(draw), std::memory_order_relaxed);
}

void reportDraws(std::uint32_t first, std::uint32_t last) {
    reportDraw(first <= last ? first : 0);
    status->lastDraw = first < last ? numberOf(last) : 0;
}

void reportDriver(std::string_view driver) {
    store(status->driver, driver);
}

void reportProgress(std::string_view activity, std::uint64_t done, std::uint64_t total) {
    // A draw may take a microsecond or, if it compiles a shader, a second.
    constexpr std::chrono::milliseconds betweenReports{20};
    static std::chrono::steady_clock::time_point last;
    static std::string lastActivity;
    const auto now = std::chrono::steady_clock::now();
    if (currentRequest == 0 ||
        (done > 1 && now - last < betweenReports && activity == lastActivity))
        return;
    last = now;
    lastActivity = activity;
    channel.sendPayload(MessageType::Progress, currentRequest,
                        encode(Progress{lastActivity, done, total}));
}

PlayerLoop::PlayerLoop(const char* statusFile) {
    status = static_cast<PlayerStatus*>(os::mapShared(statusFile, sizeof(PlayerStatus)));
}

void PlayerLoop::run() {
    while (const std::optional<Message> message = channel.receive()) {
        currentRequest = message->id;
        try {
            const auto handler = m_handlers.find(message->type);
            if (handler == m_handlers.end())
                throw BadRequest("this API's player cannot answer that request.");
            channel.sendPayload(MessageType::Reply, message->id, handler->second(message->payload));
        } catch (const BadRequest& error) {
            channel.fail(message->id, {true, error.what()});
        } catch (const WireError& error) {
            channel.fail(message->id, {false, std::string("the capture is damaged: ") +
                                                  error.what() + ". Capture the frame again."});
        } catch (const std::exception& error) {
            channel.fail(message->id, {false, error.what()});
        }
    }
}

} // namespace stillframe::player
