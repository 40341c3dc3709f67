#include "client/views/widgets/counter_chart.h"

#include "client/views/widgets/theme.h"

#include <QAbstractAxis>
#include <QApplication>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QGraphicsLayout>
#include <QHorizontalBarSeries>
#include <QPainter>
#include <QValueAxis>

namespace stillframe::client::views {

CounterChart::CounterChart(const models::CounterTable& table) : m_table(table) {
    setObjectName("chart");
    setRenderHint(QPainter::Antialiasing);
    setMinimumHeight(9 * fontMetrics().height());
    chart()->legend()->hide();
    chart()->setMargins({2, 2, 10, 2});
    chart()->setBackgroundRoundness(0);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
}

int CounterChart::roomForBars() const {
    return std::clamp((height() - 5 * fontMetrics().height()) / (fontMetrics().height() + 9), 2,
                      20);
}

void CounterChart::showCounter(int counter) {
    m_counter = counter;
    m_room = roomForBars();
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
        chart()->removeAxis(axis);
        delete axis;
    }
    chart()->setBackgroundBrush(QApplication::palette().base());
    if (counter >= std::ssize(m_table.measurements().columns))
        return;
    const protocol::Counter& shown = m_table.measurements().columns[counter];
    // Qt Charts takes all of its text for HTML.
    chart()->setTitle(
        tr("Highest %1%2")
            .arg(toQt(shown.name).toHtmlEscaped(), models::isTime(shown) ? tr(", in ms") : ""));
    chart()->setTitleBrush(colourOf(Tone::Plain));

    std::vector<models::CounterTable::Row> rows = m_table.highest(counter, m_room);
    std::ranges::reverse(rows);
    auto* bars = new QBarSet({});
    auto* names = new QBarCategoryAxis;
    for (const models::CounterTable::Row& row : rows) {
        QString name = fontMetrics()
                           .elidedText(m_table.title(row), Qt::ElideRight, width() / 3)
                           .toHtmlEscaped();
        while (names->categories().contains(name)) // which it would drop, and so shift the rest
            name += ' ';
        names->append(name);
        bars->append(row.values[counter]);
    }
    bars->setColor(colourOf(Tone::Accent));
    bars->setBorderColor(Qt::transparent);
    // Later, since choosing a draw may replace the bars.
    connect(
        bars, &QBarSet::clicked, this, [this, rows](int bar) { chosen(rows[bar].last); },
        Qt::QueuedConnection);
    auto* series = new QHorizontalBarSeries;
    series->append(bars);
    series->setBarWidth(0.7);
    chart()->addSeries(series);
    auto* values = new QValueAxis;
    for (const auto& [axis, side] : {std::pair<QAbstractAxis*, Qt::Alignment>{names, Qt::AlignLeft},
                                     {values, Qt::AlignBottom}}) {
        chart()->addAxis(axis, side);
        series->attachAxis(axis);
        axis->setLabelsColor(colourOf(Tone::Plain));
        axis->setGridLineColor(washOf(Tone::Dim));
        axis->setTruncateLabels(false);
    }
    names->setGridLineVisible(false);
    values->setLabelFormat("%.10g");
    values->applyNiceNumbers();
}

void CounterChart::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showCounter(m_counter);
}

void CounterChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    if (m_room != roomForBars())
        showCounter(m_counter);
}

} // namespace stillframe::client::views
