// Shares out the connections and the memory for bodies that a server can afford. When it is full,
// a connection that is doing nothing makes room, so that nobody can lock the owner out by leaving
// many open. Any thread.
#pragma once

#include "base/os/descriptor.h"
#include "server/support/guarded.h"

#include <cstdint>
#include <list>
#include <memory>

namespace stillframe::server::http {

class Seats {
public:
    enum class Standing { Stranger, Idle, Busy, Dismissed };

    class Seat {
    public:
        Seat(Seats& seats, os::Descriptor socket, Standing standing)
            : m_seats(seats), m_socket(std::move(socket)), m_standing(standing) {}
        Seat(const Seat&) = delete;
        Seat& operator=(const Seat&) = delete;
        ~Seat();

        int socket() const { return m_socket.get(); }
        // False if the server has no room for that body now. Throws if the seat has been lost.
        bool beginRequest(std::uint64_t bodyBytes);
        void endRequest();

    private:
        friend class Seats;
        Seats& m_seats;
        os::Descriptor m_socket;
        Standing m_standing; // like the next, under the lock of the seats
        std::uint64_t m_bodyBytes = 0;
    };

    // Null, leaving the socket alone, if every seat is busy.
    std::unique_ptr<Seat> take(os::Descriptor& socket, bool isOwner);
    void shutDownAll(int how);

private:
    Guarded<std::list<Seat*>> m_seats; // the longest unused first
};

} // namespace stillframe::server::http
