// Shares out the connections and the memory for bodies that a server can afford. When it is full,
// a connection that is doing nothing makes room, so that nobody can lock the owner out by leaving
// many open. Any thread.
#pragma once

#include "server/http/transport.h"
#include "server/support/guarded.h"

#include <list>

namespace stillframe::server::http {

class ConnectionLimit {
public:
    enum class State { Unknown, Idle, Busy, Evicted }; // Unknown until a request is admitted

    // One connection's share, which it holds to its end.
    class Slot {
    public:
        Slot(ConnectionLimit& limit, std::unique_ptr<Transport> transport, State state)
            : m_limit(limit), m_transport(std::move(transport)), m_state(state) {}
        ~Slot();

        Transport& transport() const { return *m_transport; }
        // False if the server has no room for that body now. Throws if it has been evicted.
        bool beginRequest(std::uint64_t bodyBytes);
        void endRequest();

    private:
        friend class ConnectionLimit;
        ConnectionLimit& m_limit;
        std::unique_ptr<Transport> m_transport;
        State m_state; // like the next, under the lock of the slots
        std::uint64_t m_bodyBytes = 0;
    };

    // Null, leaving the transport alone, if every connection is busy.
    std::unique_ptr<Slot> take(std::unique_ptr<Transport>& transport, bool isOwner);
    void forEach(void (Transport::*action)());

private:
    Guarded<std::list<Slot*>> m_slots; // the longest unused first
};

} // namespace stillframe::server::http
