#include "client/views/widgets/object_chart.h"

#include "client/connection/replies.h"
#include "client/models/plain_text.h"
#include "client/views/widgets/theme.h"

#include <QPainter>

namespace stillframe::client::views {
namespace {

// Loading rises too, but then stops.
bool keepsRising(const std::vector<double>& values) {
    constexpr std::size_t recent = 4;
    return values.size() >= recent && std::adjacent_find(values.end() - recent, values.end(),
                                                         std::greater_equal()) == values.end();
}

} // namespace

ObjectChart::ObjectChart() {
    setObjectName("liveObjects");
    setAccessibleName(tr("Live objects"));
    setFixedWidth(62 * fontMetrics().averageCharWidth());
}

void ObjectChart::setCounts(const std::vector<protocol::LiveObjects>& counts) {
    m_rows.clear();
    for (const protocol::LiveKind& now :
         counts.empty() ? std::vector<protocol::LiveKind>() : counts.back().kinds) {
        std::vector<double> numbers;
        std::vector<double> bytes;
        for (const protocol::LiveObjects& then : counts) {
            const auto same = std::ranges::find(then.kinds, now.name, &protocol::LiveKind::name);
            numbers.push_back(same == then.kinds.end() ? 0 : double(same->count));
            bytes.push_back(same == then.kinds.end() ? 0 : double(same->bytes.value_or(0)));
        }
        if (now.count == 0)
            continue;
        const bool showsBytes =
            now.bytes.value_or(0) != 0 && (keepsRising(bytes) || !keepsRising(numbers));
        const QString size =
            now.bytes ? ", " + QLocale().formattedDataSize(qint64(*now.bytes), 1) : "";
        const bool rises = keepsRising(numbers) || keepsRising(bytes);
        m_rows.push_back({tr("%1: %L2").arg(toQt(now.name)).arg(now.count) + size +
                              (rises ? tr(", rising") : ""),
                          showsBytes ? bytes : numbers, rises});
    }
    std::ranges::stable_sort(m_rows, std::greater(), &Row::rises);
    QStringList lines;
    for (const Row& row : m_rows)
        lines << row.text;
    setAccessibleDescription(lines.join('\n'));
    setToolTip(models::plainToolTip(lines.join('\n')));
    setVisible(!m_rows.empty());
    update();
}

void ObjectChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    painter.setRenderHint(QPainter::Antialiasing);
    const int fitting =
        std::clamp(height() / (fontMetrics().height() + 2), 1, std::max(int(m_rows.size()), 1));
    QRectF line(6, 0, width() - 12, double(height()) / fitting);
    for (const Row& row : std::span(m_rows).first(std::min<std::size_t>(fitting, m_rows.size()))) {
        const QRectF chart = line.adjusted(line.width() * 0.68, 3, 0, -3);
        const auto [lowest, highest] = std::ranges::minmax(row.values);
        QPolygonF points;
        for (const double value : row.values)
            points << QPointF(
                chart.left() + chart.width() * double(points.size()) /
                                   double(std::max<std::size_t>(row.values.size() - 1, 1)),
                chart.bottom() -
                    chart.height() *
                        (highest > lowest ? (value - lowest) / (highest - lowest) : 0.5));
        painter.setPen(QPen(colourOf(row.rises ? Tone::Bad : Tone::Accent), 1.5));
        painter.drawPolyline(points);
        painter.setPen(colourOf(row.rises ? Tone::Bad : Tone::Plain));
        painter.drawText(
            line, Qt::AlignVCenter,
            fontMetrics().elidedText(row.text, Qt::ElideRight, int(chart.left() - line.left())));
        line.translate(0, line.height());
    }
}

} // namespace stillframe::client::views
