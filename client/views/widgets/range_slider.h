// A picture's histogram, with a handle for the value shown as black and one for white. UI thread.
#pragma once

#include "client/connection/inspection_replies.h"

#include <QWidget>
#include <functional>

namespace stillframe::client::views {

class RangeSlider : public QWidget {
public:
    using Range = std::pair<double, double>;

    RangeSlider();

    void setChannels(std::vector<connection::ChannelSummary> channels);
    void setRange(Range range);
    std::optional<Range> finiteRange() const; // of those channels
    QString summary() const;

    std::function<void(Range)> moved;

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void fitAxis();
    double xOf(double value) const;

    std::vector<connection::ChannelSummary> m_channels;
    Range m_range{0, 1};
    Range m_axis{0, 1};
    double* m_held = nullptr; // one end of the range
};

} // namespace stillframe::client::views
