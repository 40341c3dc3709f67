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
void reportDriver(std::string_view driver);
// Passed on to whoever waits for the current request.
void reportProgress(const std::string& activity, std::uint64_t done, std::uint64_t total);

class PlayerLoop {
public:
    explicit PlayerLoop(const char* statusFile);

    template <class Request>
    void on(std::function<typename Request::Reply(const Request&)> handler) {
        m_handlers[Request::type] = [handler = std::move(handler)](protocol::ByteView payload) {
            return protocol::encode(handler(protocol::decode<Request>(payload)));
        };
    }

    // Until the server closes the link.
    void run();

private:
    std::map<protocol::MessageType, std::function<protocol::Bytes(protocol::ByteView)>> m_handlers;
};

} // namespace stillframe::player
