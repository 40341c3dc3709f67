// Measured counters, with a row for each draw or each group of draws. UI thread.
#pragma once

#include "client/connection/profile_replies.h"
#include "client/models/draw_tree.h"

#include <QAbstractTableModel>
#include <functional>

namespace stillframe::client::models {

class CounterTable : public QAbstractTableModel {
public:
    enum Column { Number, Name, FirstCounter };
    enum class Grouping { Draw, Pass, Marker, Program };

    struct Row {
        QString name;  // empty for a draw
        int draws = 0; // how many
        int last = 0;
        std::vector<double> values; // NaN if one of its draws lacks it, or it does not add up
        double shortest = 0;        // of the runs behind its time, added up
        double longest = 0;
    };

    explicit CounterTable(const DrawTree& draws) : m_draws(draws) {}

    void setMeasurements(connection::Measurements measured);
    void setGrouping(Grouping grouping);
    const connection::Measurements& measurements() const { return m_measured; }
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
    connection::Measurements m_measured;
    Grouping m_grouping = Grouping::Draw;
    std::vector<Row> m_rows;
    int m_sortColumn = Number;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace stillframe::client::models
