// The calls of a trace that a search has found. UI thread; the search runs on the thread pool.
#pragma once

#include "client/connection/trace_replies.h"
#include "client/connection/worker.h"

#include <QAbstractTableModel>

namespace stillframe::client::models {

class CallTable : public QAbstractTableModel {
public:
    enum Column { Number, DrawNumber, Thread, Duration, Call, ColumnCount };

    void setTrace(connection::Trace trace);
    void search(const QString& words);

    const connection::Trace& trace() const { return *m_trace; }
    int callAt(const QModelIndex& index) const { return m_found[index.row()]; }
    QModelIndex indexOfCall(int call) const; // invalid if the search has left it out
    int callOfDraw(int draw) const;          // -1 if it is not known

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const connection::Trace> m_trace = std::make_shared<connection::Trace>();
    std::vector<int> m_found;
    QString m_words;
    connection::Worker m_searcher;
};

} // namespace stillframe::client::models
