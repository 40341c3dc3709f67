#include "client/views/widgets/range_slider.h"

#include "client/views/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace stillframe::client::views {
namespace {

constexpr int margin = 5;

QColor colourOfChannel(const QString& name) {
    const QHash<QString, Tone> tones{{"r", Tone::Bad}, {"g", Tone::Good}, {"b", Tone::Accent}};
    QColor colour = colourOf(tones.value(name, Tone::Dim));
    colour.setAlpha(130);
    return colour;
}

} // namespace

RangeSlider::RangeSlider() {
    setObjectName("histogram");
    setAccessibleName(tr("Histogram"));
    setToolTip(tr("How often each value occurs. Drag the handles to choose black and white"));
    setMinimumSize(90, fontMetrics().height() + 10);
    setCursor(Qt::SizeHorCursor);
}

void RangeSlider::setChannels(std::vector<connection::ChannelSummary> channels) {
    m_channels = std::move(channels);
    fitAxis();
}

void RangeSlider::setRange(Range range) {
    if (m_held == nullptr)
        m_range = range;
    fitAxis();
}

void RangeSlider::fitAxis() {
    if (const Range values = finiteRange().value_or(m_range); m_held == nullptr)
        m_axis = {std::min(values.first, m_range.first), std::max(values.second, m_range.second)};
    update();
}

std::optional<RangeSlider::Range> RangeSlider::finiteRange() const {
    std::optional<Range> all;
    for (const connection::ChannelSummary& one : m_channels)
        if (one.lowest && one.highest)
            all = {std::min(*one.lowest, all ? all->first : *one.lowest),
                   std::max(*one.highest, all ? all->second : *one.highest)};
    return all;
}

// It counts values, of which a pixel has several.
QString RangeSlider::summary() const {
    if (m_channels.empty())
        return {};
    qint64 nans = 0;
    qint64 infinities = 0;
    for (const connection::ChannelSummary& one : m_channels) {
        nans += one.nans;
        infinities += one.infinities;
    }
    const std::optional<Range> range = finiteRange();
    return (range
                ? tr("min %1, max %2, ").arg(range->first, 0, 'g', 5).arg(range->second, 0, 'g', 5)
                : "") +
           tr("%L1 NaN values").arg(nans) + (infinities == 0 ? "" : tr(", %L1 ∞").arg(infinities));
}

double RangeSlider::xOf(double value) const {
    const double span = m_axis.second - m_axis.first;
    return margin + (width() - 2 * margin) * (span > 0 ? (value - m_axis.first) / span : 0.5);
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    for (const connection::ChannelSummary& one : m_channels) {
        if (!one.lowest || !one.highest || one.bins.empty())
            continue;
        const double left = xOf(*one.lowest);
        const double step = (xOf(*one.highest) - left) / double(one.bins.size());
        // A background would dwarf all else on a linear scale.
        const double most = std::log1p(double(std::max<qint64>(std::ranges::max(one.bins), 1)));
        for (int at = 0; at < std::ssize(one.bins); ++at) {
            const double bar = height() * std::log1p(double(one.bins[at])) / most;
            painter.fillRect(QRectF(left + at * step, height() - bar, std::max(step, 1.0), bar),
                             colourOfChannel(one.name));
        }
    }
    painter.setOpacity(isEnabled() ? 1 : 0.3);
    painter.setPen(colourOf(Tone::Dim));
    for (const auto& [value, colour] :
         {std::pair(m_range.first, Qt::black), {m_range.second, Qt::white}}) {
        painter.setBrush(colour);
        painter.drawRect(QRectF(xOf(value) - 3, 0, 6, height() - 1));
    }
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
    const double middle = (xOf(m_range.first) + xOf(m_range.second)) / 2;
    m_held = event->position().x() < middle ? &m_range.first : &m_range.second;
    mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
    if (m_held == nullptr)
        return;
    const double share =
        std::clamp((event->position().x() - margin) / (width() - 2 * margin), 0.0, 1.0);
    const double before = std::exchange(*m_held, std::lerp(m_axis.first, m_axis.second, share));
    if (m_range.first < m_range.second)
        moved(m_range);
    else
        *m_held = before;
    update();
}

void RangeSlider::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_held = nullptr;
}

} // namespace stillframe::client::views
