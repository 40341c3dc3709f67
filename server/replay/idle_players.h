// A capture's player processes while they have no question. A queue that has none of its own takes
// another's, so a second one is started only when two are needed at once. Any thread.
#pragma once

#include "server/replay/player_process.h"
#include "server/support/guarded.h"

#include <map>

namespace stillframe::server::replay {

struct LoadedPlayer {
    std::unique_ptr<PlayerProcess> process;
    protocol::Bytes experiments; // that it has
};

class IdlePlayers {
public:
    void put(const void* owner, LoadedPlayer player) {
        m_players->emplace(owner, std::move(player));
    }

    // With no process, if there is none to be had.
    LoadedPlayer take(const void* owner, bool mayBorrow) {
        const auto players = m_players.lock();
        auto found = players->find(owner);
        if (found == players->end() && mayBorrow)
            found = players->begin();
        return found == players->end() ? LoadedPlayer()
                                       : std::move(players->extract(found).mapped());
    }

private:
    Guarded<std::map<const void*, LoadedPlayer>> m_players;
};

} // namespace stillframe::server::replay
