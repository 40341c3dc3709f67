#include "client/models/profile.h"

#include "protocol/forms/profile_forms.h"

namespace stillframe::client::models {

using protocol::Counter;

protocol::CounterTable readMeasurements(const QByteArray& xml, const std::vector<Counter>& chosen) {
    return protocol::read(connection::viewOf(xml), protocol::CounterTable{chosen});
}

void Profile::reset(const QString& root) {
    m_lane.cancel();
    m_root = root;
    m_counters.clear();
    m_problem.clear();
    take({});
}

void Profile::outdate() {
    m_lane.interrupt();
    m_outdated = isMeasured();
    m_timeUpTo.clear();
    emit changed();
}

void Profile::listCounters(const std::function<void()>& then) {
    if (!m_counters.empty())
        return then();
    m_lane.get(
        {m_root + "FP/CounterInfo.xml", tr("Listing the counters")},
        connection::readReply<protocol::CounterSet>,
        [this, then](protocol::CounterSet set) {
            m_counters = std::move(set.counters);
            emit changed();
            then();
        },
        report());
    emit changed();
}

// The first counter is the time, which the other views show too.
bool Profile::isChosen(const Counter& counter) const {
    return counter.name == m_counters.front().name || m_chosen.contains(toQt(counter.name));
}

void Profile::run() {
    if (busy() || m_draws.drawCount() == 0)
        return;
    m_problem.clear();
    emit started();
    listCounters([this] {
        std::vector<Counter> chosen;
        QStringList positions;
        for (std::size_t at = 0; at < m_counters.size(); ++at) {
            if (isChosen(m_counters[at])) {
                chosen.push_back(m_counters[at]);
                positions << QString::number(at);
            }
        }
        const QString path = m_root + "FP/CounterSelect.txt=" + positions.join(',') +
                             "&Profiler.xml" +
                             (m_frame != 0 ? "?frame=" + QString::number(m_frame) : "");
        measure(connection::withArgument(path, "quick", 1), tr("Profiling"), {chosen.front()},
                [=, this] { measure(path, tr("Refining the profile"), chosen, [] {}); });
        emit changed();
    });
}

void Profile::measure(const QString& path, const QString& activity,
                      const std::vector<Counter>& chosen, const std::function<void()>& then) {
    m_lane.get(
        {path, activity, true},
        [chosen](const QByteArray& xml) { return readMeasurements(xml, chosen); },
        [this, then](protocol::CounterTable measured) {
            then();
            take(std::move(measured));
        },
        report());
}

void Profile::take(protocol::CounterTable measured) {
    m_outdated = false;
    m_longestTime = 0;
    m_timeUpTo.clear();
    if (!measured.columns.empty() && isTime(measured.columns.front()) && !measured.rows.empty() &&
        measured.rows.front().draw != 0 && int(measured.rows.back().draw) <= m_draws.drawCount() &&
        measured.rows.back().draw + 1 == measured.rows.front().draw + measured.rows.size()) {
        // Only one frame of several is measured.
        m_firstTimed = int(measured.rows.front().draw);
        m_timeUpTo.resize(m_firstTimed);
        for (const protocol::CounterRow& row : measured.rows) {
            Spread spread = Spread::of(row.times);
            spread.time = row.values.front().value_or(NAN);
            m_longestTime = std::max(m_longestTime, spread.time);
            m_timeUpTo.push_back(spread += m_timeUpTo.back());
        }
        if (std::isnan(m_timeUpTo.back().time))
            m_timeUpTo.clear();
    }
    m_table.setMeasurements(std::move(measured));
    emit changed();
}

Spread Profile::spreadOf(int first, int last) const {
    if (!isTimed(first, last))
        return {};
    const Spread& before = m_timeUpTo[first - 1];
    const Spread& after = m_timeUpTo[last];
    return {after.time - before.time, after.shortest - before.shortest,
            after.longest - before.longest};
}

Spread Profile::spreadOfOtherCalls() const {
    Spread sum;
    if (const auto& calls = m_table.measurements().otherCalls) {
        for (const protocol::CallCost& call : *calls)
            sum += Spread::of(call.times);
    }
    return sum;
}

connection::RequestLane::Failed Profile::report() {
    return [this](const connection::Failure& failure) {
        m_problem = failure.message;
        emit changed();
    };
}

} // namespace stillframe::client::models
