// A Direct3D frame, as the neutral timing sees it.
#pragma once

#include "wrappers/common/frame_timing.h"
#include "wrappers/d3d/profile/meter.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

class TimedReplay : public common::TimedFrame {
public:
    explicit TimedReplay(Replayer& replayer);

    std::vector<common::FrameStep> listSteps() override;
    std::string textOf(const common::FrameStep& step) override;
    void restart() override;
    void runTo(std::size_t position) override { m_replayer.seek(position); }
    bool readBack(const common::FrameStep& step) override;
    void awaitIdle() override;

private:
    Replayer& m_replayer;
    std::vector<Work> m_idleWaits; // one for each device
};

} // namespace stillframe::d3d
