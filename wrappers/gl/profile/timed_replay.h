// An OpenGL frame, as the neutral timing sees it. The player's thread.
#pragma once

#include "wrappers/common/frame_timing.h"
#include "wrappers/gl/profile/read_backs.h"

namespace stillframe::gl {

class TimedReplay : public common::TimedFrame {
public:
    explicit TimedReplay(Replayer& replayer) : m_replayer(replayer), m_readBacks(replayer) {}

    std::vector<common::FrameStep> listSteps() override;
    std::string textOf(const common::FrameStep& step) override;
    void restart() override;
    void runTo(std::size_t position) override { m_replayer.seek(position); }
    bool readBack(const common::FrameStep& step) override;
    void awaitIdle() override { glFinish(); }

private:
    Replayer& m_replayer;
    ReadBacks m_readBacks;
};

} // namespace stillframe::gl
