#include "client/views/widgets/call_timeline.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QApplication>
#include <QHelpEvent>
#include <QtMath>

namespace stillframe::client::views {
namespace {

using connection::Trace;
using connection::TracedCall;

// A thread's calls follow each other, so their ends are in order too.
auto firstEndingAfter(const Trace& trace, const std::vector<int>& calls, double time) {
    return std::ranges::partition_point(
        calls, [&](int call) { return double(trace.calls[call].end) < time; });
}

} // namespace

CallTimeline::CallTimeline(const models::CallTable& calls) : m_calls(calls) {
    setObjectName("timeline");
    setMinimumWidth(gutter() + 100);
}

void CallTimeline::showAll() {
    m_start = 0;
    m_span = std::max<double>(1, double(m_calls.trace().duration));
    setFixedHeight(rulerHeight() + laneHeight() * static_cast<int>(m_calls.trace().threads.size()));
    update();
}

int CallTimeline::laneHeight() const {
    return std::clamp(200 / std::max(1, static_cast<int>(m_calls.trace().threads.size())), 2,
                      fontMetrics().height() + 12);
}

void CallTimeline::markCall(int call) {
    m_marked = call;
    const double time = call < 0 ? m_start : double(m_calls.trace().calls[call].start);
    moveTo(time < m_start || time > m_start + m_span ? time - m_span / 2 : m_start);
}

void CallTimeline::moveTo(double start) {
    m_start = std::clamp(start, 0.0, std::max(0.0, double(m_calls.trace().duration) - m_span));
    update();
}

void CallTimeline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect().adjusted(gutter(), rulerHeight(), 0, 0), palette().base());
    paintRuler(painter);
    int top = rulerHeight();
    for (const auto& [thread, calls] : m_calls.trace().threads) {
        painter.setClipping(false);
        painter.setPen(colourOf(Tone::Plain));
        painter.drawText(QRect(0, top, gutter(), laneHeight()), Qt::AlignVCenter,
                         m_calls.trace().laneNames.contains(thread)
                             ? m_calls.trace().laneNames.at(thread)
                             : tr("Thread %1").arg(thread));
        painter.setClipRect(rect().adjusted(gutter(), 0, 0, 0));
        paintLane(painter, calls, top);
        top += laneHeight();
    }
    if (m_marked >= 0 && m_marked < std::ssize(m_calls.trace().calls)) {
        const double x =
            std::clamp<double>(xOf(double(m_calls.trace().calls[m_marked].start)), -9, width() + 9);
        painter.fillRect(QRectF(x - 1, rulerHeight() - 3, 2, height()), colourOf(Tone::Plain));
    }
}

void CallTimeline::paintRuler(QPainter& painter) const {
    const double least = m_span * 90 / (width() - gutter());
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const double step = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2);
    const int decimals = std::max(0, 6 - qFloor(std::log10(step)));
    painter.setPen(colourOf(Tone::Dim));
    for (auto tick = qint64(std::ceil(m_start / step)); xOf(double(tick) * step) < width();
         ++tick) {
        const int x = qRound(xOf(double(tick) * step));
        const QString text = QLocale().toString(double(tick) * step / 1e6, 'f', decimals) + " ms";
        painter.drawLine(x, 3, x, rulerHeight());
        if (x + 4 + fontMetrics().horizontalAdvance(text) < width())
            painter.drawText(x + 4, fontMetrics().ascent(), text);
    }
}

// Only one call is painted on any column of pixels, however many lie there.
void CallTimeline::paintLane(QPainter& painter, const std::vector<int>& calls, int top) const {
    const Trace& trace = m_calls.trace();
    const int margin = laneHeight() / 8;
    painter.setPen(palette().color(QPalette::Base));
    for (auto at = firstEndingAfter(trace, calls, m_start); at != calls.end();) {
        const TracedCall& call = trace.calls[*at];
        const double left = std::max<double>(xOf(double(call.start)), gutter());
        if (left > width())
            break;
        const double right = std::clamp<double>(xOf(double(call.end)), left + 1, width() + 2);
        const QRectF box(left, top + margin, std::max(1.0, right - left - 1),
                         laneHeight() - 2 * margin);
        painter.fillRect(box, colourOf(call.failed      ? Tone::Bad
                                       : call.draw != 0 ? Tone::Good
                                                        : Tone::Accent));
        if (const std::string_view text = trace.textOf(call); box.width() > 40) {
            const QString name = toQt(text.substr(0, text.find('(')));
            painter.drawText(box, Qt::AlignCenter,
                             fontMetrics().elidedText(name, Qt::ElideRight, int(box.width()) - 4));
        }
        at = std::max(at + 1, firstEndingAfter(trace, calls, timeAt(right)));
    }
}

int CallTimeline::callAt(QPoint place) const {
    const Trace& trace = m_calls.trace();
    const int lane = (place.y() - rulerHeight()) / laneHeight();
    if (place.x() < gutter() || place.y() < rulerHeight() || lane >= std::ssize(trace.threads))
        return -1;
    const std::vector<int>& calls = std::next(trace.threads.begin(), lane)->second;
    const auto next = firstEndingAfter(trace, calls, timeAt(place.x()));
    if (next != calls.end() && xOf(double(trace.calls[*next].start)) <= place.x() + 3)
        return *next;
    return next != calls.begin() && xOf(double(trace.calls[next[-1]].end)) >= place.x() - 3
               ? next[-1]
               : -1;
}

bool CallTimeline::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const int call = callAt(static_cast<QHelpEvent*>(event)->pos());
        setToolTip(models::plainToolTip(
            call < 0 ? tr("Draws and kernels are green, and calls that failed red. Scroll to zoom, "
                          "drag to move, double-click to see all.")
                     : toQt(m_calls.trace().textOf(m_calls.trace().calls[call]))));
    }
    return QWidget::event(event);
}

void CallTimeline::wheelEvent(QWheelEvent* event) {
    const double held = timeAt(event->position().x());
    m_span = std::min(std::max(m_span / std::pow(2, event->angleDelta().y() / 180.0), 100.0),
                      std::max<double>(1, double(m_calls.trace().duration)));
    moveTo(m_start + held - timeAt(event->position().x()));
}

void CallTimeline::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->pos();
    m_grip = timeAt(m_pressed.x());
}

void CallTimeline::mouseMoveEvent(QMouseEvent* event) {
    moveTo(m_start + m_grip - timeAt(event->pos().x()));
}

void CallTimeline::mouseReleaseEvent(QMouseEvent* event) {
    const bool dragged =
        (event->pos() - m_pressed).manhattanLength() >= QApplication::startDragDistance();
    if (const int call = callAt(event->pos()); call >= 0 && !dragged)
        chosen(call);
}

} // namespace stillframe::client::views
