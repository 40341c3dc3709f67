// A bar chart of the rows in which one counter is highest. UI thread.
#pragma once

#include "client/models/counter_table.h"

#include <QChartView>
#include <QEvent>
#include <QResizeEvent>

namespace stillframe::client::views {

class CounterChart : public QChartView {
public:
    explicit CounterChart(const models::CounterTable& table);

    void showCounter(int counter);

    std::function<void(int draw)> chosen;

private:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    int roomForBars() const;

    const models::CounterTable& m_table;
    int m_counter = 0;
    int m_room = 0;
};

} // namespace stillframe::client::views
