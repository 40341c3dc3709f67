#include "client/models/counter_table.h"

#include "base/text.h"

#include <QHash>

namespace stillframe::client::models {
namespace {

using Grouping = CounterTable::Grouping;
using Kind = DrawTree::Node::Kind;

// Tells `add` each group that a draw belongs to. A marker's path names it, and includes the
// markers inside it.
void forEachMember(const DrawTree& draws, Grouping grouping,
                   const std::function<void(const QString&, int)>& add) {
    const protocol::Outline& outline = draws.outline();
    if (grouping == Grouping::Pass) {
        for (const protocol::Pass& pass : outline.passes) {
            const QString name = toQt(pass.name);
            for (int draw = rangeOf(pass).first;
                 draw <= std::min(rangeOf(pass).last, draws.drawCount()); ++draw)
                add(name, draw);
        }
        return;
    }
    constexpr std::size_t top = DrawTree::Node::top;
    std::vector<QString> paths(outline.nodes.size());
    for (std::size_t at = 0; at < paths.size(); ++at) {
        const DrawTree::Node& node = outline.nodes[at];
        const int draw = rangeOf(node).last;
        if (node.kind == Kind::Group)
            paths[at] = (node.parent == top ? "" : paths[node.parent] + " / ") + toQt(node.name);
        if (node.kind == Kind::Draw && grouping == Grouping::Program) {
            const QString program = draws.programOf(draw);
            add(program.isEmpty() ? QObject::tr("No program") : program, draw);
        }
        if (node.kind != Kind::Draw || grouping != Grouping::Marker)
            continue;
        for (std::size_t above = node.parent; above != top; above = outline.nodes[above].parent) {
            if (outline.nodes[above].kind == Kind::Group)
                add(paths[above], draw);
        }
    }
}

bool isWhole(const protocol::Counter& counter) {
    return counter.dataType == "UInt64";
}

bool addsUp(const protocol::Counter& counter) {
    return isTime(counter) || counter.usage == "items";
}

double rank(double value) {
    return std::isnan(value) ? -std::numeric_limits<double>::infinity() : value;
}

} // namespace

Spread Spread::of(const protocol::Times& times) {
    return times.empty() ? Spread{NAN, NAN, NAN}
                         : Spread{times.median(), times.lowest(), times.highest()};
}

Spread& Spread::operator+=(const Spread& other) {
    return *this = {time + other.time, shortest + other.shortest, longest + other.longest};
}

QString Spread::text() const {
    const auto number = [this](double value) {
        return QLocale().toString(value, 'f', time < 10 ? 3 : 1);
    };
    if (shortest == longest)
        return millisecondsText(time);
    return QString("%1 (%2–%3)").arg(millisecondsText(time), number(shortest), number(longest));
}

void CounterTable::setMeasurements(protocol::CounterTable measured) {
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
        const auto found = std::ranges::lower_bound(m_measured.rows, std::uint32_t(draw), {},
                                                    &protocol::CounterRow::draw);
        if (found == m_measured.rows.end() || int(found->draw) != draw)
            return;
        if (!rowOfName.contains(name)) {
            rowOfName[name] = m_rows.size();
            m_rows.push_back({name, 0, 0, std::vector<double>(found->values.size())});
        }
        Row& row = m_rows[rowOfName[name]];
        ++row.draws;
        row.last = draw;
        row.spread += Spread::of(found->times);
        for (std::size_t at = 0; at < row.values.size(); ++at)
            row.values[at] +=
                addsUp(m_measured.columns[at]) ? found->values[at].value_or(NAN) : NAN;
    };
    if (m_grouping == Grouping::Draw) {
        for (const protocol::CounterRow& measured : m_measured.rows) {
            Row& row =
                m_rows.emplace_back(Row{{}, 1, int(measured.draw), {}, Spread::of(measured.times)});
            for (const std::optional<double>& value : measured.values)
                row.values.push_back(value.value_or(NAN));
        }
    } else {
        forEachMember(m_draws, m_grouping, add);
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
    const bool byCounter = counter >= 0 && counter < std::ssize(m_measured.columns);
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
    return m_measured.repeats != 1 &&
           std::ranges::any_of(m_rows, [](const Row& row) { return row.spread.longest > 0; });
}

QString CounterTable::nameOf(const Row& row) const {
    if (m_grouping != Grouping::Draw)
        return row.name;
    const QString mark = m_draws.resources().markOf(row.last);
    return mark.isEmpty() ? toQt(m_draws.draw(row.last).call) : mark;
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
        row.name = m_grouping == Grouping::Draw ? toQt(m_draws.draw(row.last).call) : row.name;
    return [rows, counters = m_measured.columns, byDraw = m_grouping == Grouping::Draw,
            spreads = hasSpreads()] {
        const auto cell = [](const std::string& text) {
            return ',' + QByteArray::fromStdString(base::csvCell(text));
        };
        QByteArray csv = byDraw ? "Draw,Call" : "Draws,Name";
        for (const protocol::Counter& counter : counters)
            csv += cell(counter.name);
        const auto number = [](double value, bool whole) {
            return ',' + (std::isnan(value) ? QByteArray()
                                            : QByteArray::number(value, 'f', whole ? 0 : 6));
        };
        if (spreads)
            csv += cell(counters.front().name + "Min") + cell(counters.front().name + "Max");
        for (const Row& row : rows) {
            csv += '\n' + QByteArray::number(byDraw ? row.last : row.draws) +
                   cell(row.name.toStdString());
            for (std::size_t at = 0; at < counters.size(); ++at)
                csv += number(row.values[at], isWhole(counters[at]));
            if (spreads)
                csv += number(row.spread.shortest, false) + number(row.spread.longest, false);
        }
        return csv + '\n';
    };
}

int CounterTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int CounterTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : FirstCounter + static_cast<int>(m_measured.columns.size());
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
    const auto text = [whole = isWhole(m_measured.columns[counter])](double value) {
        return QLocale().toString(value, 'f', whole ? 0 : 4);
    };
    if (isTime(m_measured.columns[counter]) && row.spread.longest > 0 && m_measured.repeats != 1)
        return QString("%1 (%2–%3)")
            .arg(text(row.values[counter]), text(row.spread.shortest), text(row.spread.longest));
    return text(row.values[counter]);
}

QVariant CounterTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (section < FirstCounter) {
        const QStringList titles = m_grouping == Grouping::Draw
                                       ? QStringList{tr("Draw"), tr("Name")}
                                       : QStringList{tr("Draws"), tr("Name")};
        return role == Qt::DisplayRole ? titles[section] : QVariant();
    }
    const protocol::Counter& counter = m_measured.columns[section - FirstCounter];
    if (role == Qt::DisplayRole)
        return toQt(counter.name) + (isTime(counter) ? " (ms)" : "");
    return role == Qt::ToolTipRole ? plainToolTip(toQt(counter.description)) : QVariant();
}

} // namespace stillframe::client::models
