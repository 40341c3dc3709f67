// The sortable table of counters, with how its times were taken.
#include "client/models/captured_frame.h"
#include "client/views/frame_views.h"
#include "client/views/labels.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace stillframe::client::views {
namespace {

using models::CapturedFrame;

class CounterView : public QWidget {
public:
    explicit CounterView(CapturedFrame& frame) : m_frame(frame) {
        m_sorted->setSourceModel(&frame.counters());
        m_sorted->setSortRole(models::CounterTable::sortRole);
        m_table->setModel(m_sorted);
        m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
        m_table->setSelectionMode(QAbstractItemView::SingleSelection);
        m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
        m_table->setAlternatingRowColors(true);
        m_table->setSortingEnabled(true);
        m_table->sortByColumn(models::CounterTable::Number, Qt::AscendingOrder);
        m_table->verticalHeader()->hide();
        m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        m_table->horizontalHeader()->setHighlightSections(false);
        m_table->horizontalHeader()->setResizeContentsPrecision(200);
        m_profile->setShortcut(Qt::CTRL | Qt::Key_R);
        m_profile->setToolTip(tr("Measure every draw (Ctrl+R)"));

        auto* line = new QHBoxLayout;
        line->addWidget(m_profile);
        line->addWidget(m_summary, 1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(4, 4, 4, 0);
        layout->addLayout(line);
        layout->addWidget(m_table, 1);

        connect(m_profile, &QPushButton::clicked, &frame, &CapturedFrame::profile);
        connect(&frame, &CapturedFrame::changed, this, &CounterView::refresh);
        connect(&frame, &CapturedFrame::selectionChanged, this, &CounterView::follow);
        connect(m_sorted, &QAbstractItemModel::modelReset, this, [this] {
            m_table->resizeColumnsToContents();
            follow();
        });
        connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
            if (const auto rows = m_table->selectionModel()->selectedRows(); !rows.empty())
                m_frame.select(rows.front().data(models::drawRole).toInt());
        });
        refresh();
    }

    QSize sizeHint() const override { return {600, 210}; }

private:
    void refresh() {
        m_profile->setEnabled(m_frame.isOpen() && !m_frame.isProfiling());
        if (!m_frame.isOpen())
            m_summary->setText(tr("Capture a frame first."));
        else if (m_frame.isProfiling())
            m_summary->setText(tr("Measuring each draw…"));
        else if (m_sorted->rowCount() == 0)
            m_summary->setText(tr("Press Profile to measure each draw."));
        else
            m_summary->setText(m_frame.counters().summary());
    }

    void follow() {
        const QModelIndex wanted =
            m_sorted->mapFromSource(m_frame.counters().indexOfDraw(m_frame.selected()));
        if (!wanted.isValid()) {
            m_table->clearSelection();
        } else if (!m_table->selectionModel()->isSelected(wanted)) {
            const int columnsInView = m_table->horizontalScrollBar()->value();
            m_table->setCurrentIndex(wanted);
            m_table->horizontalScrollBar()->setValue(columnsInView);
        }
    }

    CapturedFrame& m_frame;
    QSortFilterProxyModel* m_sorted = new QSortFilterProxyModel(this);
    QPushButton* m_profile = named("profile", new QPushButton(tr("Profile")));
    QLabel* m_summary = wrappedLabel("timing");
    QTableView* m_table = named("counters", new QTableView);
};

} // namespace

QWidget* newCounterView(CapturedFrame& frame) {
    return new CounterView(frame);
}

} // namespace stillframe::client::views
