#include "server/http/connection_limit.h"

#include "server/http/limits.h"

#include <algorithm>

namespace stillframe::server::http {

ConnectionLimit::Slot::~Slot() {
    m_limit.m_slots->remove(this);
}

bool ConnectionLimit::Slot::beginRequest(std::uint64_t bodyBytes) {
    const auto slots = m_limit.m_slots.lock();
    if (m_state == State::Evicted)
        throw ConnectionLost();
    std::uint64_t wanted = bodyBytes;
    for (const Slot* slot : slots.value)
        wanted += slot->m_bodyBytes;
    if (wanted > mostBodyBytesAtOnce)
        return false;
    m_state = State::Busy;
    m_bodyBytes = bodyBytes;
    return true;
}

void ConnectionLimit::Slot::endRequest() {
    const auto slots = m_limit.m_slots.lock();
    if (m_state != State::Busy)
        return;
    m_state = State::Idle;
    m_bodyBytes = 0;
    slots->splice(slots->end(), slots.value, std::ranges::find(slots.value, this));
}

std::unique_ptr<ConnectionLimit::Slot> ConnectionLimit::take(std::unique_ptr<Transport>& transport,
                                                             bool isOwner) {
    const auto slots = m_slots.lock();
    const auto count = [&](State state) -> std::size_t {
        return std::ranges::count(slots.value, state, &Slot::m_state);
    };
    const auto evict = [&](State state) {
        const auto found = std::ranges::find(slots.value, state, &Slot::m_state);
        if (found == slots->end())
            return false;
        (*found)->m_state = State::Evicted;
        (*found)->transport().hangUp();
        return true;
    };
    const bool full = slots->size() - count(State::Evicted) >= mostConnections ||
                      (!isOwner && count(State::Unknown) >= mostStrangers);
    if (full && !evict(State::Unknown) && !evict(State::Idle))
        return nullptr;
    auto slot =
        std::make_unique<Slot>(*this, std::move(transport), isOwner ? State::Idle : State::Unknown);
    slots->push_back(slot.get());
    return slot;
}

void ConnectionLimit::forEach(void (Transport::*action)()) {
    const auto slots = m_slots.lock();
    for (const Slot* slot : slots.value)
        (slot->transport().*action)();
}

} // namespace stillframe::server::http
