#include "client/views/widgets/row_pages.h"

#include "client/connection/window_words.h"
#include "client/models/plain_text.h"
#include "client/views/widgets/controls.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>

namespace stillframe::client::views {
namespace {

constexpr int pageRows = 1000;

} // namespace

RowPages::RowPages(connection::RequestLane& lane)
    : m_lane(lane), m_table(newTable("rows", m_rows)), m_first(newCount("firstRow", 0)),
      m_count(elidedLabel("rowCount")),
      m_previous(newButton("previousPage", tr("Earlier"), tr("The page before"),
                           [this] { m_first->stepBy(-1); })),
      m_next(newButton("nextPage", tr("Later"), tr("The page after"),
                       [this] { m_first->stepBy(1); })) {
    m_rows->setParent(this);
    m_table->verticalHeader()->show();
    m_first->setSingleStep(pageRows);
    m_pane->setContent(m_table);
    QBoxLayout* footer =
        layOutRow(nullptr, {m_count, labelled(tr("From row"), m_first), m_previous, m_next}, 0);
    layOutColumn(this, {m_pane}, 0)->addLayout(footer);
    connect(m_first, &QSpinBox::valueChanged, this, &RowPages::fetch);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                emit rowChosen(row.isValid() ? static_cast<int>(m_rows->rows().first) + row.row()
                                             : -1);
            });
}

void RowPages::showRows(const QString& path, bool keepPlace) {
    m_path = path;
    if (const QSignalBlocker quiet(m_first); !keepPlace)
        m_first->setValue(0);
    fetch();
}

void RowPages::showRows(connection::Rows rows) {
    m_lane.cancel();
    m_path.clear();
    take(std::move(rows));
}

void RowPages::chooseRow(int row) {
    const QModelIndex index = m_rows->index(row - int(rows().first), 0);
    if (index.isValid())
        return showRow(*m_table, index);
    m_rowToChoose = row;
    m_first->setValue(row / pageRows * pageRows);
}

void RowPages::fetch() {
    if (m_path.isEmpty())
        return;
    m_lane.get(
        {connection::withArguments(m_path, {{"first", m_first->value()}, {"count", pageRows}}),
         tr("Reading the rows")},
        decode, [this](connection::Rows rows) { take(std::move(rows)); },
        [this](const connection::Failure& failure) {
            m_count->clear();
            m_pane->showFailure(failure, [this] { fetch(); });
        });
}

void RowPages::take(connection::Rows rows) {
    const QSignalBlocker quiet(m_first);
    m_first->setMaximum(static_cast<int>(std::clamp<qint64>(rows.total - 1, 0, INT_MAX)));
    m_previous->setEnabled(rows.first > 0);
    m_next->setEnabled(rows.first + pageRows < rows.total);
    for (QWidget* paging : QList<QWidget*>{m_first->parentWidget(), m_previous, m_next})
        paging->setVisible(rows.total > pageRows && !m_path.isEmpty());
    for (QString& note : rows.notes)
        note = connection::inWindowWords(note);
    m_count->setText(
        (QStringList(models::counted(rows.total, tr("row")) + '.') + rows.notes).join(' '));
    if (rows.cells.empty())
        m_pane->showNotice({(QStringList(tr("There are no rows.")) + rows.notes).join(' ')});
    else
        m_pane->showContent();
    m_rows->setRows(std::move(rows));
    m_table->resizeColumnsToContents();
    for (int column = 0; column < m_rows->columnCount();
         ++column) // or lists of numbers run together
        m_table->setColumnWidth(column, m_table->columnWidth(column) + 16);
    emit rowChosen(-1);
    if (const auto row = std::exchange(m_rowToChoose, {}))
        showRow(*m_table, m_rows->index(*row - int(m_rows->rows().first), 0));
}

} // namespace stillframe::client::views
