// Times one piece of work both by the driver's timer and by the wall clock.
#include "player/profile/profiler.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

constexpr double longEnoughMilliseconds = 4;
constexpr std::uint32_t mostLoad = 1U << 21;

TimerReading typicalReading(const TimerTest& test) {
    reportActivity("checking the timer");
    // The first use compiles shaders, and a context's first query may read anything.
    std::uint32_t load = 1;
    test(load);
    while (load < mostLoad && std::min(test(load).wall, test(load).wall) < longEnoughMilliseconds)
        load *= 2;
    std::array<TimerReading, 5> readings;
    std::ranges::generate(readings, [&] { return test(load); });
    std::ranges::sort(readings, {}, [](const TimerReading& one) { return one.timer / one.wall; });
    return readings[readings.size() / 2];
}

} // namespace

TimerVerdict checkTimer(Backend& backend) {
    const std::string instead = byWallClock;
    // On a busy machine they can pass the check below by chance.
    if (backend.renderer().starts_with("llvmpipe"))
        return {false, "llvmpipe's timer queries miss much of a draw's work, " + instead};
    std::optional<TimerReading> reading;
    backend.testTimer([&](const TimerTest& test) { reading = typicalReading(test); });
    if (!reading)
        return {false, "The driver has no timer queries, " + instead};
    // The wall clock also counts handing the work over, so it may be somewhat longer.
    const bool sound = reading->timer > 0.7 * reading->wall && reading->timer < 1.1 * reading->wall;
    return {sound,
            fmt::format("The driver's timer read {:.2f} ms for a test draw that took {:.2f} ms, {}",
                        reading->timer, reading->wall,
                        sound ? "so its timer queries are used." : instead)};
}

} // namespace stillframe::player
