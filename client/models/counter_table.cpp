#include "client/models/counter_table.h"

#include "client/models/plain_text.h"

#include <QLocale>

namespace stillframe::client::models {
namespace {

bool isTime(const protocol::Counter& counter) {
    return counter.usage == "milliseconds";
}

} // namespace

void CounterTable::setTable(protocol::CounterTable table) {
    beginResetModel();
    m_table = std::move(table);
    endResetModel();
}

QModelIndex CounterTable::indexOfDraw(int draw) const {
    const auto found = std::ranges::find(m_table.rows, draw, &protocol::CounterRow::draw);
    return index(static_cast<int>(found - m_table.rows.begin()), Number);
}

QString CounterTable::summary() const {
    QStringList sentences;
    if (!m_table.timingMethod.empty()) {
        const QString method = m_table.timingMethod == "WallClock" ? tr("the wall clock")
                               : m_table.timingMethod == "TimerQuery"
                                   ? tr("the GPU's timer")
                                   : m_table.timingMethod.c_str();
        sentences << tr("Timed by %1; each time is the median of %2 runs.")
                         .arg(method, QString::number(m_table.repeats))
                  << QString::fromStdString(m_table.timingReason);
    }
    for (const std::string& warning : m_table.warnings)
        sentences << tr("Warning: %1").arg(QString::fromStdString(warning));
    return sentences.join(' ').trimmed();
}

int CounterTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int CounterTable::columnCount(const QModelIndex& parent) const {
    if (parent.isValid() || m_table.rows.empty())
        return 0;
    return FirstCounter + static_cast<int>(m_table.columns.size());
}

QVariant CounterTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const protocol::CounterRow& row = m_table.rows[index.row()];
    const int draw = static_cast<int>(row.draw);
    if (role == drawRole)
        return draw;
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (index.column() == Call ? Qt::AlignLeft : Qt::AlignRight));
    if (role != Qt::DisplayRole && role != sortRole)
        return {};
    if (index.column() == Number)
        return draw;
    if (index.column() == Call)
        return m_draws.callOfDraw(draw);
    return counterData(row, index.column() - FirstCounter, role);
}

QVariant CounterTable::counterData(const protocol::CounterRow& row, std::size_t counter,
                                   int role) const {
    const auto value = counter < row.values.size() ? row.values[counter] : std::nullopt;
    if (role == sortRole)
        return value.value_or(-1);
    if (!value)
        return tr("not measured");
    return QLocale().toString(*value, 'f', m_table.columns[counter].dataType == "UInt64" ? 0 : 4);
}

QVariant CounterTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (section < FirstCounter)
        return role != Qt::DisplayRole ? QVariant() : section == Number ? tr("Draw") : tr("Call");
    const protocol::Counter& counter = m_table.columns[section - FirstCounter];
    if (role == Qt::DisplayRole)
        return QString::fromStdString(counter.name + (isTime(counter) ? " (ms)" : ""));
    if (role == Qt::ToolTipRole)
        return plainToolTip(QString::fromStdString(counter.description));
    return {};
}

} // namespace stillframe::client::models
