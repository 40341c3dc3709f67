#include "wrappers/inject/server_link.h"

#include "base/os/clock.h"
#include "protocol/link/server_socket.h"
#include "wrappers/inject/process_events.h"
#include "wrappers/inject/quiet_thread.h"

#include <atomic>
#include <thread>

namespace stillframe::inject {

using namespace protocol;

namespace {

// Rises when the server returns a goodbye, or closes a link.
std::atomic<unsigned> partings;

} // namespace

ServerLink::ServerLink(LinkHandlers handlers, bool connects)
    : m_handlers(std::move(handlers)), m_socket(connects ? connectToServer() : os::Socket()),
      m_channel(m_socket.get()) {}

std::optional<Welcome> ServerLink::greet(Hello hello) {
    identifyProcess(hello);
    if (!m_socket.valid() || !m_channel.send(hello, 1))
        return std::nullopt;
    std::optional<Message> message;
    while ((message = m_channel.receive()) && message->type > MessageType::Progress)
        answer(*message);
    if (!message || message->type != MessageType::Reply)
        return std::nullopt;
    return decode<Welcome>(message->payload);
}

void ServerLink::startServing() {
    startQuietThread([this] {
        try {
            serve();
        } catch (const std::exception&) {
            os::shutDown(m_socket.get());
        }
        m_handlers.closed();
        ++partings;
    });
}

void ServerLink::sayGoodbye(const Goodbye& goodbye) {
    const unsigned before = partings;
    if (!m_channel.send(goodbye) || !shouldAwaitServer())
        return;
    for (int tries = 0; tries < 30'000 && partings == before; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void ServerLink::serve() {
    for (std::uint64_t nextTick = 0;;) {
        const bool ready = listenTo(m_socket.get(), m_handlers.betweenTicks);
        if (const std::uint64_t now = os::realNanoseconds(); now >= nextTick) {
            nextTick = now + std::chrono::nanoseconds(m_handlers.betweenTicks).count();
            m_handlers.tick();
        }
        if (!ready)
            continue;
        const std::optional<Message> request = m_channel.receive();
        if (!request)
            return;
        if (request->type == MessageType::Goodbye)
            ++partings;
        else
            answer(*request);
    }
}

void ServerLink::answer(const Message& request) {
    try {
        m_handlers.answer(request);
    } catch (const std::invalid_argument& error) {
        m_channel.fail(request.id, {true, error.what()});
    } catch (const std::exception& error) {
        m_channel.fail(request.id, {false, error.what()});
    }
}

} // namespace stillframe::inject
