// Blocking exchange of messages over a stream socket, which the caller owns. Any number of threads
// may send; one receives.
#pragma once

#include "protocol/link/message.h"

#include <mutex>

namespace stillframe::protocol {

class Channel {
public:
    explicit Channel(int socket) : m_socket(socket) {}

    // The payload is `head` followed by `tail`. False once the peer is gone; raises no SIGPIPE.
    bool sendPayload(MessageType type, std::uint32_t id, ByteView head, ByteView tail = {});

    template <class T>
    bool send(const T& request, std::uint32_t id = 0) {
        return sendPayload(T::type, id, encode(request));
    }
    template <class T>
    bool reply(std::uint32_t id, const T& value) {
        return sendPayload(MessageType::Reply, id, encode(value));
    }
    bool fail(std::uint32_t id, const Failure& failure) {
        return sendPayload(MessageType::Failure, id, encode(failure));
    }

    // Empty once the peer is gone or has sent something too large to be a message.
    std::optional<Message> receive() const;

private:
    int m_socket;
    std::mutex m_sending;
};

} // namespace stillframe::protocol
