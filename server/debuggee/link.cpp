#include "server/debuggee/link.h"

#include "server/support/log.h"

namespace stillframe::server::debuggee {

using protocol::Message;
using protocol::MessageType;

Link::Link(os::Socket socket, Listener& listener)
    : m_socket(std::move(socket)), m_channel(m_socket.get()),
      m_reader([this, &listener] { read(listener); }) {}

Link::~Link() {
    os::shutDown(m_socket.get());
    m_reader.join();
}

std::optional<Message> Link::exchange(MessageType type, protocol::ByteView payload,
                                      const std::function<void()>& whileWaiting) {
    const std::uint32_t id = ++m_lastId;
    std::unique_lock lock(m_mutex);
    const std::optional<Message>& answer = m_awaited[id];
    lock.unlock();
    try {
        // If the send fails, the reader will find the link closed, after its last notices.
        m_channel.sendPayload(type, id, payload);
        for (;;) {
            lock.lock();
            if (m_changed.wait_for(lock, waitSlice, [&] { return answer || m_closed; }))
                return std::move(m_awaited.extract(id).mapped());
            lock.unlock();
            whileWaiting();
        }
    } catch (...) {
        lock.lock();
        m_awaited.erase(id);
        throw;
    }
}

void Link::read(Listener& listener) {
    try {
        while (std::optional<Message> message = m_channel.receive()) {
            if (message->id == 0) {
                listener.notice(std::move(*message));
            } else if (message->type != MessageType::Progress) {
                const std::lock_guard lock(m_mutex);
                if (const auto slot = m_awaited.find(message->id); slot != m_awaited.end())
                    slot->second = std::move(message);
                m_changed.notify_all();
            }
        }
    } catch (const std::exception& error) {
        tell("a wrapper sent a faulty message ({}); its program runs on unwatched.", error.what());
    }
    os::shutDown(m_socket.get());
    listener.linkClosed();
    const std::lock_guard lock(m_mutex);
    m_closed = true;
    m_changed.notify_all();
}

} // namespace stillframe::server::debuggee
