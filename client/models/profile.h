// Owns the choice of counters, and what was last measured of the open capture. UI thread.
#pragma once

#include "client/connection/request_lane.h"
#include "client/models/counter_table.h"

namespace stillframe::client::models {

// The reply to a request for those counters.
protocol::CounterTable readMeasurements(const QByteArray& xml,
                                        const std::vector<protocol::Counter>& chosen);

class Profile : public QObject {
    Q_OBJECT

public:
    Profile(connection::ServerLink& link, const DrawTree& draws)
        : m_lane(link), m_draws(draws), m_table(draws) {}

    void reset(const QString& root); // for another capture
    void outdate();                  // the replay has changed
    void listCounters(const std::function<void()>& then);
    void chooseFrame(qint64 number) { m_frame = number; } // for the next run; 0 for all
    void run();

    const std::vector<protocol::Counter>& counters() const { return m_counters; }
    bool isChosen(const protocol::Counter& counter) const;
    void choose(const QStringList& names) { m_chosen = names; }

    bool busy() const { return m_lane.busy(); }
    const QString& problem() const { return m_problem; }
    const connection::Request& request() const { return m_lane.newest(); }
    CounterTable& table() { return m_table; }
    bool isMeasured() const { return !m_table.measurements().rows.empty(); }
    bool hasFirstFigures() const { return m_table.measurements().repeats == 1 && !m_outdated; }
    bool isOutdated() const { return m_outdated; }

    // In milliseconds. There are none unless every draw was timed in the replay as it is now.
    bool hasTimes() const { return !m_timeUpTo.empty(); }
    double timeOf(int first, int last) const { return spreadOf(first, last).time; }
    Spread spreadOf(int first, int last) const;
    // Of several frames, only the chosen one is timed.
    bool isTimed(int first, int last) const {
        return m_firstTimed <= first && first <= last && last < std::ssize(m_timeUpTo);
    }
    Spread spreadOfAll() const { return spreadOf(m_firstTimed, int(m_timeUpTo.size()) - 1); }
    Spread spreadOfOtherCalls() const;
    double longestTime() const { return m_longestTime; }

signals:
    void started();
    void changed();

private:
    void measure(const QString& path, const QString& activity,
                 const std::vector<protocol::Counter>& chosen, const std::function<void()>& then);
    void take(protocol::CounterTable measured);
    connection::RequestLane::Failed report();

    connection::RequestLane m_lane;
    const DrawTree& m_draws;
    CounterTable m_table;
    QString m_root;
    qint64 m_frame = 0;
    int m_firstTimed = 1;
    QString m_problem;
    std::vector<protocol::Counter> m_counters;
    QStringList m_chosen{"SamplesPassed", "AnySamplesPassed", "PrimitivesSubmitted",
                         "PrimitivesGenerated", "PSInvocations"};
    bool m_outdated = false;
    std::vector<Spread> m_timeUpTo; // the sum of the times of that many draws
    double m_longestTime = 0;
};

} // namespace stillframe::client::models
