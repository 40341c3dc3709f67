#include "protocol/link/channel.h"

#include <cerrno>

#ifdef _WIN32
#include <winsock2.h>
constexpr int sendFlags = 0;
#else
#include <sys/socket.h>
constexpr int sendFlags = MSG_NOSIGNAL;
#endif

namespace stillframe::protocol {
namespace {

template <class Byte>
bool transferAll(Byte* data, std::size_t size, auto transfer) {
    while (size > 0) {
        errno = 0; // Winsock leaves it alone
        const ssize_t moved = transfer(data, size);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        data += moved;
        size -= moved;
    }
    return true;
}

bool sendAll(int socket, const void* data, std::size_t size) {
    return transferAll(static_cast<const char*>(data), size, [&](const char* at, std::size_t left) {
        return ::send(socket, at, left, sendFlags);
    });
}

bool receiveAll(int socket, void* data, std::size_t size) {
    return transferAll(static_cast<char*>(data), size,
                       [&](char* at, std::size_t left) { return ::recv(socket, at, left, 0); });
}

} // namespace

bool Channel::sendPayload(MessageType type, std::uint32_t id, ByteView head, ByteView tail) {
    const std::size_t size = head.size() + tail.size();
    if (size > maxPayloadBytes)
        throw WireError("a single piece of data is larger than the limit of 2047 MiB");
    const MessageHeader header{static_cast<std::uint32_t>(size), type, id};
    const std::lock_guard lock(m_sending);
    return sendAll(m_socket, &header, sizeof header) &&
           sendAll(m_socket, head.data(), head.size()) &&
           sendAll(m_socket, tail.data(), tail.size());
}

std::optional<Message> Channel::receive() const {
    MessageHeader header;
    if (!receiveAll(m_socket, &header, sizeof header) || header.payloadBytes > maxPayloadBytes)
        return std::nullopt;
    Message message{header.type, header.id};
    // Memory follows the bytes that come, not the size that the header claims.
    constexpr std::uint64_t firstStep = 40 << 20;
    for (std::uint64_t have = 0; have < header.payloadBytes; have = message.payload.size()) {
        const std::uint64_t step = have == 0 ? firstStep : 16 * have;
        message.payload.resize(step < header.payloadBytes ? step : header.payloadBytes);
        if (!receiveAll(m_socket, &message.payload[have], message.payload.size() - have))
            return std::nullopt;
    }
    return message;
}

} // namespace stillframe::protocol
