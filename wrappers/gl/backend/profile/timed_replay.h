// An OpenGL frame, as the neutral timing sees it. The player's thread.
#pragma once

#include "player/profile/frame_timing.h"
#include "wrappers/gl/backend/profile/read_backs.h"

namespace stillframe::gl {

class TimedReplay : public player::TimedFrame {
public:
    explicit TimedReplay(Replayer& replayer) : m_replayer(replayer), m_readBacks(replayer) {}

    std::vector<player::FrameStep> listSteps() override;
    std::string textOf(const player::FrameStep& step) override;
    void restart() override;
    void runTo(std::size_t position) override { m_replayer.seek(position); }
    void warmUp(std::size_t position) override {
        if (!m_replayer.hasRun(position))
            runTo(position);
    }
    bool readBack(const player::FrameStep& step) override;
    void awaitIdle() override { glFinish(); }

private:
    Replayer& m_replayer;
    ReadBacks m_readBacks;
};

} // namespace stillframe::gl
