#include "protocol/link/channel.h"

#include "base/os/socket.h"

namespace stillframe::protocol {

bool Channel::sendPayload(MessageType type, std::uint32_t id, ByteView head, ByteView tail) {
    const std::size_t size = head.size() + tail.size();
    if (size > maxPayloadBytes)
        throw WireError("a single piece of data is larger than the limit of 2047 MiB");
    const MessageHeader header{static_cast<std::uint32_t>(size), type, id};
    const std::lock_guard lock(m_sending);
    return os::sendAll(m_socket, {reinterpret_cast<const std::uint8_t*>(&header), sizeof header}) &&
           os::sendAll(m_socket, head) && os::sendAll(m_socket, tail);
}

std::optional<Message> Channel::receive() const {
    MessageHeader header;
    if (!os::receiveAll(m_socket, {reinterpret_cast<std::uint8_t*>(&header), sizeof header}) ||
        header.payloadBytes > maxPayloadBytes)
        return std::nullopt;
    Message message{header.type, header.id};
    // Memory follows the bytes that come, not the size that the header claims.
    constexpr std::uint64_t firstStep = 40 << 20;
    for (std::uint64_t have = 0; have < header.payloadBytes; have = message.payload.size()) {
        const std::uint64_t step = have == 0 ? firstStep : 16 * have;
        message.payload.resize(step < header.payloadBytes ? step : header.payloadBytes);
        if (!os::receiveAll(m_socket, std::span(message.payload).subspan(have)))
            return std::nullopt;
    }
    return message;
}

} // namespace stillframe::protocol
