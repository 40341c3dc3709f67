// The server's end of the socket to one wrapper. Any thread asks; a thread of its own reads, and
// hands on the notices.
#pragma once

#include "base/os/socket.h"
#include "protocol/link/channel.h"
#include "server/support/caller.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <thread>

namespace stillframe::server::debuggee {

class Link {
public:
    // Called on the link's thread.
    class Listener {
    public:
        virtual ~Listener() = default;
        virtual void notice(protocol::Message message) = 0;
        virtual void linkClosed() = 0;
    };

    Link(os::Socket socket, Listener& listener);
    ~Link();

    // Returns the Reply or Failure; empty once the link has closed. `whileWaiting` may throw.
    std::optional<protocol::Message> exchange(protocol::MessageType type,
                                              protocol::ByteView payload,
                                              const std::function<void()>& whileWaiting);

    // Sends a request whose answer does not matter.
    template <class T>
    void post(const T& request) {
        m_channel.send(request, ++m_lastId);
    }

private:
    void read(Listener& listener);

    os::Socket m_socket;
    protocol::Channel m_channel;
    std::atomic<std::uint32_t> m_lastId = 0;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::map<std::uint32_t, std::optional<protocol::Message>> m_awaited;
    bool m_closed = false;
    std::thread m_reader;
};

} // namespace stillframe::server::debuggee
