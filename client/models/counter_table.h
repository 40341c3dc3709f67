// Measured counters, with a row for each draw or each group of draws. UI thread.
#pragma once

#include "client/models/draw_tree.h"

#include <QAbstractTableModel>
#include <functional>

namespace stillframe::client::models {

inline bool isTime(const protocol::Counter& counter) {
    return counter.usage == "milliseconds";
}

// In milliseconds: a median, and the shortest and the longest of its runs.
struct Spread {
    double time = 0;
    double shortest = 0;
    double longest = 0;

    static Spread of(const protocol::Times& times); // NaN if it was not measured
    Spread& operator+=(const Spread& other);
    QString text() const;
};

class CounterTable : public QAbstractTableModel {
public:
    enum Column { Number, Name, FirstCounter };
    enum class Grouping { Draw, Pass, Marker, Program };

    struct Row {
        QString name;  // empty for a draw
        int draws = 0; // how many
        int last = 0;
        std::vector<double> values; // NaN if one of its draws lacks it, or it does not add up
        Spread spread;              // of its time, added up
    };

    explicit CounterTable(const DrawTree& draws) : m_draws(draws) {}

    void setMeasurements(protocol::CounterTable measured);
    void setGrouping(Grouping grouping);
    const protocol::CounterTable& measurements() const { return m_measured; }
    Grouping grouping() const { return m_grouping; }
    QModelIndex indexOfDraw(int draw) const; // invalid while draws are grouped
    QString title(const Row& row) const;
    std::vector<Row> highest(int counter, int count) const;
    std::function<QByteArray()> csv() const; // of the rows as they are now; call it on any thread

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void makeRows();
    void sortRows();
    bool hasSpreads() const;
    QString nameOf(const Row& row) const;

    const DrawTree& m_draws;
    protocol::CounterTable m_measured;
    Grouping m_grouping = Grouping::Draw;
    std::vector<Row> m_rows;
    int m_sortColumn = Number;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace stillframe::client::models
