// Counters and their measured values. Any thread.
#pragma once

#include <QByteArray>
#include <QString>
#include <vector>

namespace stillframe::client::connection {

struct Counter {
    QString name;
    QString description;
    bool whole = false;  // a count, without a fraction
    bool isTime = false; // in milliseconds
    bool addsUp = false;
};

struct MeasuredDraw {
    int draw = 0;
    std::vector<double> values; // one for each counter; NaN if not measured
    double shortest = 0;        // of the runs behind its time
    double longest = 0;
};

// One that is no draw, or the quick calls of one function together.
struct MeasuredCall {
    QString kind;
    QString call;
    int count = 0;
    int draw = 0; // that the first of them leads up to
    double time = 0;
    double shortest = 0;
    double longest = 0;
};

struct Measurements {
    std::vector<Counter> counters;
    std::vector<MeasuredDraw> draws;
    QString conditions;                   // how the times were taken, and any warnings
    std::vector<MeasuredCall> otherCalls; // the costliest first
    int experiments = 0;                  // how many were in effect
};

std::vector<Counter> readCounters(const QByteArray& xml);
Measurements readMeasurements(const QByteArray& xml, const std::vector<Counter>& chosen);
QString readBounds(const QByteArray& xml); // the verdict, in words

} // namespace stillframe::client::connection
