// The counters of a frame, a row for each draw. UI thread.
#pragma once

#include "client/models/draw_tree.h"

namespace stillframe::client::models {

class CounterTable : public QAbstractTableModel {
public:
    enum Column { Number, Call, FirstCounter };
    static constexpr int sortRole = drawRole + 1; // numbers as numbers

    explicit CounterTable(const DrawTree& draws) : m_draws(draws) {}

    void setTable(protocol::CounterTable table);
    QModelIndex indexOfDraw(int draw) const;
    QString summary() const; // how the times were taken, and any warnings

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QVariant counterData(const protocol::CounterRow& row, std::size_t counter, int role) const;

    const DrawTree& m_draws;
    protocol::CounterTable m_table;
};

} // namespace stillframe::client::models
