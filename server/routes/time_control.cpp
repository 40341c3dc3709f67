// TC: the speed of the program's clocks.
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

using protocol::SetClock;
using routing::booleanText;

// Far beyond any use, and far short of overflowing a clock of 64 bits.
constexpr double highestSpeed = 1000;

void setSpeed(Request& request, const Value& value) {
    const double speed = value.number(0, highestSpeed);
    request.target().changeClock(request.caller(), [&](SetClock& clock) { clock.speed = speed; });
}

void setRealPause(Request& request, const Value& value) {
    const bool real = value.boolean();
    request.target().changeClock(request.caller(),
                                 [&](SetClock& clock) { clock.realPause = real; });
}

} // namespace

void addTimeControl(Node& api) {
    Node& tc = api.layer("TC", "TimeControl", "Time Control");
    tc.accepted = routing::htmlReply("OK");
    tc.onPop = [](Request& request) {
        request.target().changeClock(request.caller(), [](SetClock& clock) { clock = {}; });
    };
    tc.setting(
          "Speed", "Scales the time that the program sees",
          [](Request& request) { return fmt::format("{:f}", request.settings()->clock.speed); },
          setSpeed)
        .withTag("speed");
    tc.setting(
          "RealPause", "At speed 0, clocks stand still rather than creep",
          [](Request& request) { return booleanText(request.settings()->clock.realPause); },
          setRealPause)
        .withTag("realpause");
    tc.setting(
        "PausedWithFrameCapture", "Records that a capture holds the pause",
        [](Request& request) { return booleanText(request.settings()->pausedWithFrameCapture); },
        [](Request& request, const Value& value) {
            request.settings()->pausedWithFrameCapture = value.boolean();
        });
}

} // namespace stillframe::server::routes
