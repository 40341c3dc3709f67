// The queue of questions about one capture. Any thread asks; a thread of its own puts them to a
// player process, which it starts when first needed and again after a crash or a hang.
#pragma once

#include "server/replay/idle_players.h"
#include "server/support/caller.h"

#include <deque>

namespace stillframe::server::replay {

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
    std::condition_variable_any m_changed;
    std::deque<std::weak_ptr<Job>> m_queue; // a job expires when its caller leaves
    std::jthread m_worker{[this](const std::stop_token& stop) { work(stop); }};
};

} // namespace stillframe::server::replay
