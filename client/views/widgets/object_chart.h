// How many objects of each kind the program has had lately. A leak shows as a slope. UI thread.
#pragma once

#include "protocol/link/live_objects.h"

#include <QWidget>

namespace stillframe::client::views {

class ObjectChart : public QWidget {
public:
    ObjectChart();

    void setCounts(const std::vector<protocol::LiveObjects>& counts); // the oldest first

private:
    struct Row {
        QString text;
        std::vector<double> values; // bytes where they are known, or else counts
        bool rises = false;
    };

    void paintEvent(QPaintEvent* event) override;

    std::vector<Row> m_rows; // those that rise first
};

} // namespace stillframe::client::views
