// A trace's calls over time, with a lane for each thread. UI thread.
#pragma once

#include "client/models/call_table.h"

#include <QEvent>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QWheelEvent>
#include <QWidget>

namespace stillframe::client::views {

class CallTimeline : public QWidget {
public:
    explicit CallTimeline(const models::CallTable& calls);

    void showAll(); // of a new trace too
    void markCall(int call);

    std::function<void(int)> chosen;

private:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { showAll(); }

    void paintRuler(QPainter& painter) const;
    void paintLane(QPainter& painter, const std::vector<int>& calls, int top) const;
    void moveTo(double start);
    int rulerHeight() const { return fontMetrics().height() + 4; }
    int laneHeight() const;
    int gutter() const { return fontMetrics().horizontalAdvance("Thread 0000000 "); }
    double xOf(double time) const {
        return gutter() + (time - m_start) / m_span * (width() - gutter());
    }
    double timeAt(double x) const {
        return m_start + (x - gutter()) / (width() - gutter()) * m_span;
    }
    int callAt(QPoint place) const; // -1 if none is near

    const models::CallTable& m_calls;
    double m_start = 0; // nanoseconds
    double m_span = 1;
    int m_marked = -1;
    QPoint m_pressed;
    double m_grip = 0;
};

} // namespace stillframe::client::views
