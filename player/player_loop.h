// A player's request loop, and the status by which the server explains its crash or hang. The
// player has one thread.
#pragma once

#include "protocol/link/channel.h"
#include "protocol/link/player_messages.h"

#include <functional>
#include <map>

namespace stillframe::player {

// Thrown for a request that names something that does not exist; the message gives what does.
class BadRequest : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// What the player is about to do, such as the name of an API call.
void reportActivity(std::string_view activity);
void reportDraw(std::uint32_t draw);
// For a driver that runs them together.
void reportDraws(std::uint32_t first, std::uint32_t last);
void reportDriver(std::string_view driver);
// Passed on to whoever waits for the current request.
void reportProgress(std::string_view activity, std::uint64_t done, std::uint64_t total);

// Which of the capture's checkpoints to open; 0 for the capture itself.
std::size_t checkpointAskedFor();
// Within a checkpoint, draws count from its own start. This is the number that the user knows.
std::uint32_t numberOf(std::uint32_t draw);

class PlayerLoop {
public:
    explicit PlayerLoop(const char* statusFile);

    template <class Request>
    void on(std::function<typename Request::Reply(const Request&)> handler) {
        m_handlers[Request::type] = [handler = std::move(handler)](protocol::ByteView payload) {
            auto request = protocol::decode<Request>(payload);
            if constexpr (requires { request.draw; })
                request.draw -= numberOf(0);
            return protocol::encode(handler(request));
        };
    }

    // Until the server closes the link.
    void run();

private:
    std::map<protocol::MessageType, std::function<protocol::Bytes(protocol::ByteView)>> m_handlers;
};

} // namespace stillframe::player
