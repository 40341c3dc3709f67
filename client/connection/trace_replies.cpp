#include "client/connection/trace_replies.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>
#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace stillframe::client::connection {
namespace {

qint64 takeNumber(std::string_view& line) {
    qint64 number = 0;
    const auto [end, error] = std::from_chars(line.begin(), line.end(), number);
    if (error != std::errc())
        throw std::runtime_error("a call lacks its thread or its times");
    line.remove_prefix(std::min<std::size_t>(end - line.begin() + 1, line.size()));
    return number;
}

void sortIntoThreads(Trace& trace) {
    if (trace.calls.empty())
        return;
    const qint64 origin = std::ranges::min(trace.calls, {}, &TracedCall::start).start;
    for (int at = 0; at < std::ssize(trace.calls); ++at) {
        TracedCall& call = trace.calls[at];
        call.end = std::max(call.start, call.end) - origin;
        call.start -= origin;
        trace.duration = std::max(trace.duration, call.end);
        trace.threads[call.thread].push_back(at);
    }
    for (auto& [thread, calls] : trace.threads)
        std::ranges::stable_sort(calls, {}, [&](int at) { return trace.calls[at].start; });
}

// A call may read like a draw and be none, as when it is only stored for later. So the draws are
// matched from the front and from the back, and only those count on which the two agree.
void findDraws(Trace& trace, const std::vector<protocol::Event>& draws) {
    const auto match = [&](int at, int step) {
        std::vector<int> places(draws.size(), -1);
        const auto inside = [&] { return at >= 0 && at < std::ssize(trace.calls); };
        for (std::size_t turn = 0; turn < draws.size(); ++turn, at += step) {
            const std::size_t draw = step > 0 ? turn : draws.size() - 1 - turn;
            const std::string text = draws[draw].call + '(' + draws[draw].parameters + ')';
            while (inside() && !trace.textOf(trace.calls[at]).starts_with(text))
                at += step;
            places[draw] = inside() ? at : -1;
        }
        return places;
    };
    const std::vector<int> earliest = match(0, 1);
    const std::vector<int> latest = match(static_cast<int>(trace.calls.size()) - 1, -1);
    for (int draw = 0; draw < std::ssize(draws); ++draw) {
        if (earliest[draw] >= 0 && earliest[draw] == latest[draw])
            trace.calls[earliest[draw]].draw = draw + 1;
    }
}

QJsonArray eventsIn(const QByteArray& json) {
    const QJsonValue events = QJsonDocument::fromJson(json)["traceEvents"];
    if (!events.isArray())
        throw std::runtime_error("it is not a trace");
    return events.toArray();
}

// `rest` is what follows the function's name in the call's text.
TracedCall& addCall(Trace& trace, const QJsonValue& event, const QString& rest) {
    const QByteArray text = (event["name"].toString() + rest).toUtf8();
    const qint64 start = qRound64(event["ts"].toDouble() * 1000);
    trace.calls.push_back({trace.text.size(), static_cast<int>(text.size()),
                           static_cast<unsigned>(event["tid"].toInteger()), start,
                           start + qRound64(event["dur"].toDouble() * 1000)});
    trace.text += text;
    return trace.calls.back();
}

} // namespace

Trace readCaptureTrace(const QByteArray& log, const QByteArray& times,
                       const std::vector<protocol::Event>& draws) {
    Trace trace{log};
    trace.calls.reserve(log.count('\n'));
    std::string_view timesLeft(times.constData(), times.size());
    for (std::string_view left(trace.text.constData(), log.size()); !left.empty();) {
        std::string_view line = protocol::takeUpTo('\n', left);
        std::string_view timing = protocol::takeUpTo('\n', timesLeft);
        takeNumber(line);
        const auto thread = static_cast<unsigned>(takeNumber(timing));
        const qint64 start = takeNumber(timing);
        const bool failed = line.find(" // ", line.rfind(") = ")) != std::string_view::npos;
        if (constexpr std::string_view nothing = " = void"; line.ends_with(nothing))
            line.remove_suffix(nothing.size());
        trace.calls.push_back({line.data() - trace.text.constData(), static_cast<int>(line.size()),
                               thread, start, takeNumber(timing), 0, failed});
    }
    sortIntoThreads(trace);
    findDraws(trace, draws);
    return trace;
}

Trace readLiveTrace(const QByteArray& json) {
    Trace trace;
    for (const QJsonValue event : eventsIn(json)) {
        const QString result = event["args"]["result"].toString();
        addCall(trace, event,
                '(' + event["args"]["arguments"].toString() + ')' +
                    (result.isEmpty() ? "" : " = " + result));
    }
    sortIntoThreads(trace);
    return trace;
}

Trace readTimeline(const QByteArray& json) {
    Trace trace;
    for (const QJsonValue event : eventsIn(json)) {
        const QJsonValue details = event["args"];
        if (event["ph"] == "M") {
            if (const QString name = details["name"].toString(); name.startsWith("queue:"))
                trace.laneNames[static_cast<unsigned>(event["tid"].toInteger())] =
                    name.section(' ', 0, 0);
            continue;
        }
        const bool onHost = event["cat"] == "host";
        const QString size =
            details["GlobalWorkSize"].toString(details["DataTransferSize"].toString());
        TracedCall& call = addCall(
            trace, event,
            onHost ? '(' + details["arguments"].toString() + ") = " + details["result"].toString()
                   : '(' + size + ") on queue:" + details["Queue"].toString());
        call.draw = details["ExecutionOrder"].toString().toInt();
        call.failed = details["failed"].toBool();
    }
    std::ranges::stable_sort(trace.calls, {}, &TracedCall::start);
    sortIntoThreads(trace);
    return trace;
}

std::vector<int> findCalls(const Trace& trace, const QString& words) {
    const QStringList wanted = words.simplified().split(' ', Qt::SkipEmptyParts);
    std::vector<int> found;
    for (int at = 0; at < std::ssize(trace.calls); ++at) {
        const QString text = wanted.empty() ? QString() : toQt(trace.textOf(trace.calls[at]));
        if (std::ranges::all_of(wanted, [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            }))
            found.push_back(at);
    }
    return found;
}

} // namespace stillframe::client::connection
