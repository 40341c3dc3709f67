// A wrapper's link to the server, and the thread that waits for its requests. Any thread may send.
#pragma once

#include "base/os/socket.h"
#include "protocol/link/channel.h"
#include "protocol/link/target_messages.h"

#include <functional>

namespace stillframe::inject {

// Each is called on the link's thread.
struct LinkHandlers {
    // Replies, now or later. An exception fails the request; std::invalid_argument blames the user.
    std::function<void(const protocol::Message&)> answer;
    // The server has gone, so the program must run on.
    std::function<void()> closed;
    std::function<void()> tick = [] {};
    std::chrono::milliseconds betweenTicks{250};
};

class ServerLink {
public:
    // Unless it `connects`, it is as if there were no server.
    explicit ServerLink(LinkHandlers handlers, bool connects = true);

    // Empty if there is no server. Requests that overtake the welcome are answered on this thread.
    std::optional<protocol::Welcome> greet(protocol::Hello hello);
    // After a welcome. From then on the link must never be destroyed.
    void startServing();

    // Where an exit drops what is still on its way, it waits until the server has read this.
    void sayGoodbye(const protocol::Goodbye& goodbye);

    protocol::Channel& channel() { return m_channel; }
    // In a forked child, where the link is the parent's.
    void disown() { m_socket = {}; }

private:
    void serve();
    void answer(const protocol::Message& request);

    LinkHandlers m_handlers;
    os::Socket m_socket;
    protocol::Channel m_channel;
};

} // namespace stillframe::inject
