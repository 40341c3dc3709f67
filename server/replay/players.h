// Who answers a question about a capture. That of one draw or frame goes to a player that has
// opened only the checkpoint before it, so that it need not run from the capture's start. Any
// thread.
#pragma once

#include "protocol/file/container.h"
#include "server/replay/player.h"

#include <list>

namespace stillframe::server::replay {

class Players {
public:
    using Starter = std::function<std::unique_ptr<PlayerProcess>(const Stretch&)>;

    Players(const protocol::ContainerReader& reader, Starter start);

    const std::vector<Stretch>& stretches() const { return m_stretches; }
    // Each is null if no checkpoint leads there.
    const Stretch* stretchOfDraw(std::uint32_t draw) const;
    const Stretch* stretchOfFrame(std::uint64_t frame) const;

    // With no stretch, of the whole capture. See Player::ask.
    protocol::Bytes ask(const Stretch* stretch, protocol::Message request,
                        protocol::Bytes experiments, Caller& caller);

private:
    struct Queues {
        Queues(const Starter& start, const Stretch& stretch);

        std::size_t checkpoint;
        IdlePlayers idle;
        Player player;
        Player profiler; // profiling can take minutes
    };

    std::shared_ptr<Queues> queuesOf(const Stretch& stretch);

    Starter m_start;
    std::vector<Stretch> m_stretches;
    std::shared_ptr<Queues> m_whole;
    Guarded<std::list<std::shared_ptr<Queues>>> m_recent; // the last used first
};

} // namespace stillframe::server::replay
