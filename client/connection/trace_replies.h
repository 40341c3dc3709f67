// One frame's API calls. There may be millions, so their text stays in one block. Any thread.
#pragma once

#include "client/connection/replies.h"
#include "protocol/data/frame_data.h"

#include <map>
#include <string_view>

namespace stillframe::client::connection {

struct TracedCall {
    qsizetype offset = 0; // of `function(arguments) = result` in the trace's text
    int length = 0;
    unsigned thread = 0;
    qint64 start = 0; // nanoseconds since the first call
    qint64 end = 0;
    int draw = 0; // 0 if it is not known to be one
    bool failed = false;
};

struct Trace {
    QByteArray text;
    std::vector<TracedCall> calls;
    std::map<unsigned, std::vector<int>> threads; // each one's calls, in order of time
    std::map<unsigned, QString> laneNames;        // of those that are a device's queues
    qint64 duration = 0;

    std::string_view textOf(const TracedCall& call) const {
        return {text.constData() + call.offset, static_cast<std::size_t>(call.length)};
    }
};

// The draws are found among the calls.
Trace readCaptureTrace(const QByteArray& log, const QByteArray& times,
                       const std::vector<protocol::Event>& draws);
Trace readLiveTrace(const QByteArray& json);
// The same with the devices' commands, each of which passes for a draw.
Trace readTimeline(const QByteArray& json);

// Those whose text holds all the words, in any letter case.
std::vector<int> findCalls(const Trace& trace, const QString& words);

} // namespace stillframe::client::connection
