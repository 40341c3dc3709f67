#include "player/inspect/frames.h"

#include "player/player_loop.h"

#include <algorithm>

namespace stillframe::player {

std::span<const LoggedCall> callsOf(const std::vector<LoggedCall>& log, const Frame& frame) {
    return {std::ranges::lower_bound(log, frame.begin, {}, &LoggedCall::position),
            std::ranges::lower_bound(log, frame.end, {}, &LoggedCall::position)};
}

std::vector<protocol::ListedFrame> listFrames(const Recording& recording) {
    const std::vector<LoggedCall> log = recording.log();
    std::vector<protocol::ListedFrame> all;
    for (const Frame& frame : recording.draws().frames) {
        const protocol::FrameRecord& record = frame.record;
        all.push_back({record.number, std::nullopt, callsOf(log, frame).size(), frame.drawsBefore,
                       frame.lastDraw - frame.drawsBefore, record.hasPicture, record.alarm,
                       record.end, record.lastCall});
        if (record.nanoseconds)
            all.back().milliseconds = double(*record.nanoseconds) / 1e6;
    }
    return all;
}

std::vector<protocol::Event> listEvents(const Recording& recording) {
    const DrawList& draws = recording.draws();
    std::vector<protocol::Event> events = recording.events();
    for (protocol::Event& event : events) {
        // A marker has the number of draws before it, and all but an end lead up to the next.
        const bool leadsUp = event.kind == protocol::Event::Kind::MarkerBegin ||
                             event.kind == protocol::Event::Kind::Marker;
        event.frame = draws.frames[draws.frameOf(event.draw + (leadsUp ? 1 : 0))].record.number;
    }
    return events;
}

protocol::Trace listCalls(const Recording& recording, std::uint64_t frame) {
    const DrawList& draws = recording.draws();
    const std::vector<LoggedCall> log = recording.log();
    protocol::Trace trace{frame != 0 ? frame : recording.info().frame};
    for (const LoggedCall& call :
         frame != 0 ? callsOf(log, draws.frames[draws.findFrame(frame)]) : log) {
        reportActivity("listing the calls");
        trace.calls.push_back(recording.textOf(call));
    }
    return trace;
}

} // namespace stillframe::player
