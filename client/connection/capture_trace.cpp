#include "client/connection/capture_trace.h"

namespace stillframe::client::connection {

void fetchCaptureTrace(RequestLane& lane, const QString& root, const QString& activity,
                       const std::vector<protocol::Event>& draws,
                       const std::function<void(Trace)>& done, const RequestLane::Failed& failed) {
    const auto addTimes = [=, &lane, &draws](const QByteArray& log) {
        lane.get(
            {root + "FC/CaptureTimes.txt", activity},
            [log, held = std::make_shared<const std::vector<protocol::Event>>(draws)](
                const QByteArray& times) { return readCaptureTrace(log, times, *held); },
            done, failed);
    };
    lane.get(
        {root + "FC/CaptureLog.txt", activity}, [](const QByteArray& log) { return log; }, addTimes,
        failed);
}

} // namespace stillframe::client::connection
