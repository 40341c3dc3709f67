// A bar for each of the last frames, the newest at the right. UI thread.
#pragma once

#include "protocol/data/frame_times.h"

#include <QWidget>

namespace stillframe::client::views {

class TimeStrip : public QWidget {
public:
    // `limit` is drawn as a line, unless it is 0.
    void setTimes(std::vector<protocol::FrameTime> times, double limit);

private:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    std::vector<protocol::FrameTime> m_times;
    double m_limit = 0;
};

} // namespace stillframe::client::views
