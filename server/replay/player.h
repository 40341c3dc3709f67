// The queue of questions about one capture. Any thread asks; a thread of its own puts them to a
// player process, which it starts when first needed and again after a crash or a hang.
#pragma once

#include "base/waiting_thread.h"
#include "server/replay/player_process.h"
#include "server/support/caller.h"
#include "server/support/guarded.h"

#include <deque>
#include <map>

namespace stillframe::server::replay {

struct LoadedPlayer {
    std::unique_ptr<PlayerProcess> process;
    protocol::Bytes experiments; // that it has
};

// A capture's player processes while they have no question. A queue that has none of its own takes
// another's, so a second one is started only when two are needed at once. Any thread.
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

class Player {
public:
    using Starter = std::function<std::unique_ptr<PlayerProcess>()>;

    Player(Starter start, IdlePlayers& idle) : m_start(std::move(start)), m_idle(idle) {}

    // Returns the payload of the reply. If the caller leaves before its turn, nothing is sent.
    // `experiments` is the SetExperiments that the answer must follow.
    protocol::Bytes ask(protocol::Message request, protocol::Bytes experiments, Caller& caller);

private:
    struct Job;

    void work(const std::stop_token& stop);
    std::shared_ptr<Job> nextJob(const std::stop_token& stop);

    Starter m_start;
    IdlePlayers& m_idle;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<std::weak_ptr<Job>> m_queue; // a job expires when its caller leaves
    base::WaitingThread m_worker{m_mutex, m_changed,
                                 [this](const std::stop_token& stop) { work(stop); }};
};

} // namespace stillframe::server::replay
