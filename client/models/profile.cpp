#include "client/models/profile.h"

namespace stillframe::client::models {

using connection::Counter;

QString Spread::text() const {
    const auto number = [this](double value) {
        return QLocale().toString(value, 'f', time < 10 ? 3 : 1);
    };
    return QString("%1 (%2–%3)").arg(millisecondsText(time), number(shortest), number(longest));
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
        {m_root + "FP/CounterInfo.xml", tr("Listing the counters")}, connection::readCounters,
        [this, then](std::vector<Counter> counters) {
            m_counters = std::move(counters);
            emit changed();
            then();
        },
        report());
    emit changed();
}

// The first counter is the time, which the other views show too.
bool Profile::isChosen(const Counter& counter) const {
    return counter.name == m_counters.front().name || m_chosen.contains(counter.name);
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
        m_lane.get(
            {m_root + "FP/CounterSelect.txt=" + positions.join(',') + "&Profiler.xml",
             tr("Profiling"), true},
            [chosen](const QByteArray& xml) { return connection::readMeasurements(xml, chosen); },
            [this](connection::Measurements measured) { take(std::move(measured)); }, report());
        emit changed();
    });
}

void Profile::take(connection::Measurements measured) {
    m_outdated = false;
    m_longestTime = 0;
    m_timeUpTo.clear();
    if (!measured.counters.empty() && measured.counters.front().isTime &&
        std::ssize(measured.draws) == m_draws.drawCount()) {
        m_timeUpTo.emplace_back();
        for (const connection::MeasuredDraw& draw : measured.draws) {
            const Spread sum = m_timeUpTo.back();
            m_timeUpTo.push_back({sum.time + draw.values.front(), sum.shortest + draw.shortest,
                                  sum.longest + draw.longest});
            m_longestTime = std::max(m_longestTime, draw.values.front());
        }
        if (std::isnan(m_timeUpTo.back().time))
            m_timeUpTo.clear();
    }
    m_table.setMeasurements(std::move(measured));
    emit changed();
}

Spread Profile::spreadOf(int first, int last) const {
    if (first < 1 || first > last || last >= std::ssize(m_timeUpTo))
        return {};
    const Spread& before = m_timeUpTo[first - 1];
    const Spread& after = m_timeUpTo[last];
    return {after.time - before.time, after.shortest - before.shortest,
            after.longest - before.longest};
}

Spread Profile::spreadOfOtherCalls() const {
    Spread sum;
    for (const connection::MeasuredCall& call : m_table.measurements().otherCalls)
        sum = {sum.time + call.time, sum.shortest + call.shortest, sum.longest + call.longest};
    return sum;
}

connection::RequestLane::Failed Profile::report() {
    return [this](const connection::Failure& failure) {
        m_problem = failure.message;
        emit changed();
    };
}

} // namespace stillframe::client::models
