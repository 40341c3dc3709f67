#include "client/models/counter_table.h"

#include "base/text.h"

#include <QHash>

namespace stillframe::client::models {
namespace {

using Grouping = CounterTable::Grouping;
using Kind = DrawTree::Node::Kind;

// Tells `add` each group that a draw belongs to. A marker's path names it, and includes the
// markers inside it.
void forEachMember(const connection::Outline& outline, Grouping grouping,
                   const std::function<void(const QString&, int)>& add) {
    if (grouping == Grouping::Pass) {
        for (const DrawTree::Node& pass : outline.passes) {
            for (int draw = pass.first; draw <= pass.last; ++draw)
                add(pass.name, draw);
        }
        return;
    }
    std::vector<QString> paths(outline.nodes.size());
    for (std::size_t at = 0; at < paths.size(); ++at) {
        const DrawTree::Node& node = outline.nodes[at];
        if (node.kind == Kind::Group)
            paths[at] = node.parent < 0 ? node.name : paths[node.parent] + " / " + node.name;
        if (node.kind == Kind::Draw && grouping == Grouping::Program)
            add(node.program.isEmpty() ? QObject::tr("No program") : node.program, node.last);
        if (node.kind != Kind::Draw || grouping != Grouping::Marker)
            continue;
        for (int above = node.parent; above >= 0; above = outline.nodes[above].parent) {
            if (outline.nodes[above].kind == Kind::Group)
                add(paths[above], node.last);
        }
    }
}

double rank(double value) {
    return std::isnan(value) ? -std::numeric_limits<double>::infinity() : value;
}

} // namespace

void CounterTable::setMeasurements(connection::Measurements measured) {
    beginResetModel();
    m_measured = std::move(measured);
    makeRows();
    endResetModel();
}

void CounterTable::setGrouping(Grouping grouping) {
    beginResetModel();
    m_grouping = grouping;
    makeRows();
    endResetModel();
}

void CounterTable::makeRows() {
    m_rows.clear();
    QHash<QString, std::size_t> rowOfName;
    const auto add = [&](const QString& name, int draw) {
        const auto found =
            std::ranges::lower_bound(m_measured.draws, draw, {}, &connection::MeasuredDraw::draw);
        if (found == m_measured.draws.end() || found->draw != draw)
            return;
        if (!rowOfName.contains(name)) {
            rowOfName[name] = m_rows.size();
            m_rows.push_back({name, 0, 0, std::vector<double>(found->values.size())});
        }
        Row& row = m_rows[rowOfName[name]];
        ++row.draws;
        row.last = draw;
        row.shortest += found->shortest;
        row.longest += found->longest;
        for (std::size_t at = 0; at < row.values.size(); ++at)
            row.values[at] += m_measured.counters[at].addsUp ? found->values[at] : NAN;
    };
    if (m_grouping == Grouping::Draw) {
        for (const connection::MeasuredDraw& draw : m_measured.draws)
            m_rows.push_back({{}, 1, draw.draw, draw.values, draw.shortest, draw.longest});
    } else {
        forEachMember(m_draws.outline(), m_grouping, add);
    }
    sortRows();
}

void CounterTable::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    m_sortColumn = column;
    m_sortOrder = order;
    sortRows();
    endResetModel();
}

void CounterTable::sortRows() {
    const int counter = m_sortColumn - FirstCounter;
    const bool byCounter = counter >= 0 && counter < std::ssize(m_measured.counters);
    const auto less = [&](const Row& a, const Row& b) {
        if (byCounter)
            return rank(a.values[counter]) < rank(b.values[counter]);
        if (m_sortColumn == Name)
            return nameOf(a) < nameOf(b);
        return std::tie(a.draws, a.last) < std::tie(b.draws, b.last);
    };
    std::ranges::stable_sort(m_rows, [&](const Row& a, const Row& b) {
        return m_sortOrder == Qt::AscendingOrder ? less(a, b) : less(b, a);
    });
}

bool CounterTable::hasSpreads() const {
    return std::ranges::any_of(m_rows, [](const Row& row) { return row.longest > 0; });
}

QString CounterTable::nameOf(const Row& row) const {
    return m_grouping == Grouping::Draw ? m_draws.draw(row.last).call : row.name;
}

QString CounterTable::title(const Row& row) const {
    return m_grouping == Grouping::Draw ? QString::number(row.last) + ' ' + nameOf(row) : row.name;
}

QModelIndex CounterTable::indexOfDraw(int draw) const {
    if (m_grouping != Grouping::Draw)
        return {};
    return index(static_cast<int>(std::ranges::find(m_rows, draw, &Row::last) - m_rows.begin()),
                 Number);
}

std::vector<CounterTable::Row> CounterTable::highest(int counter, int count) const {
    std::vector<Row> rows(std::min<std::size_t>(count, m_rows.size()));
    const auto value = [counter](const Row& row) { return rank(row.values[counter]); };
    std::ranges::partial_sort_copy(m_rows, rows, std::greater(), value, value);
    std::erase_if(rows, [&](const Row& row) { return std::isnan(row.values[counter]); });
    return rows;
}

std::function<QByteArray()> CounterTable::csv() const {
    std::vector<Row> rows = m_rows;
    for (Row& row : rows)
        row.name = nameOf(row);
    return [rows, counters = m_measured.counters, byDraw = m_grouping == Grouping::Draw,
            spreads = hasSpreads()] {
        const auto cell = [](const QString& text) {
            return ',' + QByteArray::fromStdString(base::csvCell(text.toStdString()));
        };
        QByteArray csv = byDraw ? "Draw,Call" : "Draws,Name";
        for (const connection::Counter& counter : counters)
            csv += cell(counter.name);
        const auto number = [](double value, bool whole) {
            return ',' + (std::isnan(value) ? QByteArray()
                                            : QByteArray::number(value, 'f', whole ? 0 : 6));
        };
        if (spreads)
            csv += cell(counters.front().name + "Min") + cell(counters.front().name + "Max");
        for (const Row& row : rows) {
            csv += '\n' + QByteArray::number(byDraw ? row.last : row.draws) + cell(row.name);
            for (std::size_t at = 0; at < counters.size(); ++at)
                csv += number(row.values[at], counters[at].whole);
            if (spreads)
                csv += number(row.shortest, false) + number(row.longest, false);
        }
        return csv + '\n';
    };
}

int CounterTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int CounterTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : FirstCounter + static_cast<int>(m_measured.counters.size());
}

QVariant CounterTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& row = m_rows[index.row()];
    if (role == drawRole)
        return row.last;
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (index.column() == Name ? Qt::AlignLeft : Qt::AlignRight));
    if (role == Qt::ToolTipRole && index.column() == Name)
        return plainToolTip(nameOf(row));
    if (role != Qt::DisplayRole)
        return {};
    if (index.column() == Number)
        return QString::number(m_grouping == Grouping::Draw ? row.last : row.draws);
    if (index.column() == Name)
        return nameOf(row);
    const int counter = index.column() - FirstCounter;
    if (std::isnan(row.values[counter]))
        return m_grouping == Grouping::Draw ? tr("not measured") : tr("no total");
    const auto text = [whole = m_measured.counters[counter].whole](double value) {
        return QLocale().toString(value, 'f', whole ? 0 : 4);
    };
    if (m_measured.counters[counter].isTime && row.longest > 0)
        return QString("%1 (%2–%3)")
            .arg(text(row.values[counter]), text(row.shortest), text(row.longest));
    return text(row.values[counter]);
}

QVariant CounterTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (section < FirstCounter) {
        const QStringList titles = m_grouping == Grouping::Draw
                                       ? QStringList{tr("Draw"), tr("Call")}
                                       : QStringList{tr("Draws"), tr("Name")};
        return role == Qt::DisplayRole ? titles[section] : QVariant();
    }
    const connection::Counter& counter = m_measured.counters[section - FirstCounter];
    if (role == Qt::DisplayRole)
        return counter.name + (counter.isTime ? " (ms)" : "");
    return role == Qt::ToolTipRole ? plainToolTip(counter.description) : QVariant();
}

} // namespace stillframe::client::models
