#include "server/http/seats.h"

#include "server/http/limits.h"
#include "server/http/transport.h"

#include <algorithm>
#include <sys/socket.h>

namespace stillframe::server::http {

Seats::Seat::~Seat() {
    m_seats.m_seats->remove(this);
}

bool Seats::Seat::beginRequest(std::uint64_t bodyBytes) {
    const auto seats = m_seats.m_seats.lock();
    if (m_standing == Standing::Dismissed)
        throw ConnectionLost();
    std::uint64_t wanted = bodyBytes;
    for (const Seat* seat : seats.value)
        wanted += seat->m_bodyBytes;
    if (wanted > mostBodyBytesAtOnce)
        return false;
    m_standing = Standing::Busy;
    m_bodyBytes = bodyBytes;
    return true;
}

void Seats::Seat::endRequest() {
    const auto seats = m_seats.m_seats.lock();
    if (m_standing != Standing::Busy)
        return;
    m_standing = Standing::Idle;
    m_bodyBytes = 0;
    seats->splice(seats->end(), seats.value, std::ranges::find(seats.value, this));
}

std::unique_ptr<Seats::Seat> Seats::take(os::Descriptor& socket, bool isOwner) {
    const auto seats = m_seats.lock();
    const auto count = [&](Standing standing) -> std::size_t {
        return std::ranges::count(seats.value, standing, &Seat::m_standing);
    };
    const auto dismiss = [&](Standing standing) {
        const auto found = std::ranges::find(seats.value, standing, &Seat::m_standing);
        if (found == seats->end())
            return false;
        (*found)->m_standing = Standing::Dismissed;
        ::shutdown((*found)->socket(), SHUT_RDWR);
        return true;
    };
    const bool full = seats->size() - count(Standing::Dismissed) >= mostConnections ||
                      (!isOwner && count(Standing::Stranger) >= mostStrangers);
    if (full && !dismiss(Standing::Stranger) && !dismiss(Standing::Idle))
        return nullptr;
    auto seat = std::make_unique<Seat>(*this, std::move(socket),
                                       isOwner ? Standing::Idle : Standing::Stranger);
    seats->push_back(seat.get());
    return seat;
}

void Seats::shutDownAll(int how) {
    const auto seats = m_seats.lock();
    for (const Seat* seat : seats.value)
        ::shutdown(seat->socket(), how);
}

} // namespace stillframe::server::http
