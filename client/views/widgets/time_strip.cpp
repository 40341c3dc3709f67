#include "client/views/widgets/time_strip.h"

#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace stillframe::client::views {
namespace {

constexpr int barWidth = 3;

} // namespace

void TimeStrip::setTimes(std::vector<protocol::FrameTime> times, double limit) {
    m_times = std::move(times);
    m_limit = limit;
    update();
}

bool TimeStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = dynamic_cast<QHelpEvent&>(*event);
    if (const std::size_t age = (width() - 1 - help.x()) / barWidth; age < m_times.size()) {
        const protocol::FrameTime& time = m_times[m_times.size() - 1 - age];
        QToolTip::showText(
            help.globalPos(),
            tr("Frame %1: %2").arg(time.frame).arg(models::millisecondsText(time.milliseconds)));
    }
    return true;
}

void TimeStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    const std::optional<protocol::TimeSummary> summary = protocol::summarise(m_times);
    if (!summary || summary->median <= 0)
        return;
    // One long frame would flatten all the others, so it is cut off.
    const double top = std::max(4 * summary->median, 1.25 * m_limit);
    const double slow = m_limit > 0 ? m_limit : 2 * summary->median;
    const auto yOf = [&](double time) { return height() * (1 - std::min(time / top, 1.0)); };
    double x = width();
    for (auto time = m_times.rbegin(); time != m_times.rend() && x > 0; ++time) {
        x -= barWidth;
        painter.fillRect(QRectF(QPointF(x, std::min<double>(yOf(time->milliseconds), height() - 1)),
                                QPointF(x + barWidth - 1, height())),
                         colourOf(time->milliseconds > slow ? Tone::Bad : Tone::Accent));
    }
    painter.setPen(QPen(colourOf(Tone::Dim), 1, Qt::DashLine));
    painter.drawLine(QLineF(0, yOf(slow), width(), yOf(slow)));
    painter.drawText(QPointF(4, std::max<double>(yOf(slow) - 3, fontMetrics().ascent())),
                     models::millisecondsText(slow));
}

} // namespace stillframe::client::views
