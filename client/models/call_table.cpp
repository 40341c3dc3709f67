#include "client/models/call_table.h"

#include "client/models/draw_tree.h"

#include <QColor> // for the calls that failed

namespace stillframe::client::models {

void CallTable::setTrace(connection::Trace trace) {
    m_searcher.cancel();
    beginResetModel();
    m_trace = std::make_shared<connection::Trace>(std::move(trace));
    m_found = {};
    endResetModel();
    search(m_words);
}

void CallTable::search(const QString& words) {
    m_words = words;
    m_searcher.run([trace = m_trace, words] { return connection::findCalls(*trace, words); },
                   [this](std::vector<int> found) {
                       beginResetModel();
                       m_found = std::move(found);
                       endResetModel();
                   });
}

QModelIndex CallTable::indexOfCall(int call) const {
    const auto found = std::ranges::lower_bound(m_found, call);
    if (found == m_found.end() || *found != call)
        return {};
    return index(static_cast<int>(found - m_found.begin()), Number);
}

int CallTable::callOfDraw(int draw) const {
    const auto found = std::ranges::find(m_trace->calls, draw, &connection::TracedCall::draw);
    return draw == 0 || found == m_trace->calls.end()
               ? -1
               : static_cast<int>(found - m_trace->calls.begin());
}

int CallTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_found.size());
}

int CallTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant CallTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const connection::TracedCall& call = m_trace->calls[callAt(index)];
    const auto text = [&] {
        return QString::fromUtf8(m_trace->textOf(call).data(), std::min(call.length, 2000));
    };
    if (role == drawRole && call.draw != 0)
        return call.draw;
    if (role == Qt::ToolTipRole)
        return plainToolTip(text());
    if (role == Qt::ForegroundRole && call.failed)
        return QColor(0xe0, 0x40, 0x40);
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (index.column() == Call ? Qt::AlignLeft : Qt::AlignRight));
    if (role != Qt::DisplayRole)
        return {};
    switch (index.column()) {
    case Number:
        return QString::number(callAt(index) + 1);
    case DrawNumber:
        return call.draw == 0 ? QString() : QString::number(call.draw);
    case Thread:
        return QString::number(call.thread);
    case Duration:
        return QLocale().toString(double(call.end - call.start) / 1000, 'f', 1);
    default:
        return text();
    }
}

QVariant CallTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("No."), tr("Draw"), tr("Thread"), tr("µs"), tr("Call")}.value(section);
}

} // namespace stillframe::client::models
