// A Direct3D frame, as the neutral timing sees it.
#pragma once

#include "player/profile/frame_timing.h"
#include "wrappers/d3d/backend/profile/meter.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

// For a map or a lock.
bool mapsToRead(const Call& map);
Ref mappedBy(const Call& map);

// What the program's time in that call went to.
protocol::CallCost::Kind timeKindOf(const Call& call);

class TimedReplay : public player::TimedFrame {
public:
    explicit TimedReplay(Replayer& replayer);

    std::vector<player::FrameStep> listSteps() override;
    std::string textOf(const player::FrameStep& step) override;
    void restart() override;
    void runTo(std::size_t position) override { m_replayer.seek(position); }
    bool readBack(const player::FrameStep& step) override;
    void awaitIdle() override;

private:
    Replayer& m_replayer;
    std::vector<Work> m_idleWaits; // one for each device
};

} // namespace stillframe::d3d
