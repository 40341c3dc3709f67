#include "server/replay/players.h"

#include <algorithm>

namespace stillframe::server::replay {

Players::Queues::Queues(const Starter& start, const Stretch& stretch)
    : checkpoint(stretch.checkpoint), player([=] { return start(stretch); }, idle),
      profiler([=] { return start(stretch); }, idle) {}

Players::Players(const protocol::ContainerReader& reader, Starter start)
    : m_start(std::move(start)), m_whole(std::make_shared<Queues>(m_start, Stretch())) {
    std::vector<std::uint32_t> drawsBefore{0};
    const std::vector<protocol::FrameRecord>& frames = reader.frames();
    for (const protocol::FrameRecord& frame : frames)
        drawsBefore.push_back(drawsBefore.back() + frame.draws.value_or(0));
    std::size_t number = 0;
    for (const protocol::Checkpoint& checkpoint : reader.checkpoints()) {
        ++number;
        const auto first = protocol::findFrame(frames, checkpoint.firstFrame);
        const auto last = protocol::findFrame(frames, checkpoint.lastFrame);
        if (first && last)
            m_stretches.push_back({number, frames[*first].number, frames[*last].number,
                                   drawsBefore[*first], drawsBefore[*last + 1]});
    }
}

const Stretch* Players::stretchOfDraw(std::uint32_t draw) const {
    const auto found = std::ranges::find_if(m_stretches, [&](const Stretch& one) {
        return draw == 0 ? one.checkpoint == 1 && one.drawsBefore == 0
                         : draw > one.drawsBefore && draw <= one.lastDraw;
    });
    return found == m_stretches.end() ? nullptr : &*found;
}

const Stretch* Players::stretchOfFrame(std::uint64_t frame) const {
    const auto found = std::ranges::find_if(m_stretches, [&](const Stretch& one) {
        return frame >= one.firstFrame && frame <= one.lastFrame;
    });
    return found == m_stretches.end() ? nullptr : &*found;
}

std::shared_ptr<Players::Queues> Players::queuesOf(const Stretch& stretch) {
    // Enough to go back and forth between a frame and its neighbour.
    constexpr std::size_t mostRecent = 2;
    std::shared_ptr<Queues> closing; // after the lock is let go
    const auto recent = m_recent.lock();
    const auto found = std::ranges::find(recent.value, stretch.checkpoint, &Queues::checkpoint);
    if (found != recent->end())
        recent->splice(recent->begin(), recent.value, found);
    else
        recent->push_front(std::make_shared<Queues>(m_start, stretch));
    if (recent->size() > mostRecent) {
        closing = std::move(recent->back());
        recent->pop_back();
    }
    return recent->front();
}

protocol::Bytes Players::ask(const Stretch* stretch, protocol::Message request,
                             protocol::Bytes experiments, Caller& caller) {
    const std::shared_ptr<Queues> queues = stretch != nullptr ? queuesOf(*stretch) : m_whole;
    Player& player = protocol::isProfiling(request.type) ? queues->profiler : queues->player;
    return player.ask(std::move(request), std::move(experiments), caller);
}

} // namespace stillframe::server::replay
