#include "player/profile/portable_counters.h"
#include "wrappers/d3d/backend/profile/measuring.h"
#include "wrappers/d3d/backend/profile/meter.h"

namespace stillframe::d3d {
namespace {

using player::Portable;

constexpr std::uint32_t firstStatistic = 2;
// In the order of Statistics.
constexpr Portable statisticCounters[] = {Portable::VerticesSubmitted,
                                          Portable::PrimitivesSubmitted,
                                          Portable::VsInvocations,
                                          Portable::GsInvocations,
                                          Portable::GsPrimitives,
                                          Portable::ClipperInputPrimitives,
                                          Portable::ClipperOutputPrimitives,
                                          Portable::PsInvocations,
                                          Portable::HsPatches,
                                          Portable::DsInvocations,
                                          Portable::CsInvocations};

} // namespace

std::vector<protocol::Counter> listCounters(Replayer& replayer) {
    std::vector all{portableCounter(Portable::GpuTime), portableCounter(Portable::SamplesPassed)};
    if (countStatistics(replayer.deviceOf(0), [] {}))
        std::ranges::transform(statisticCounters, std::back_inserter(all), player::portableCounter);
    return all;
}

std::vector<player::CounterColumn> countDraws(Replayer& replayer, std::uint32_t first,
                                              std::uint32_t last,
                                              const std::vector<std::uint32_t>& counters) {
    std::vector<player::CounterColumn> columns(counters.size());
    for (std::uint32_t draw = first; draw <= last; ++draw) {
        IUnknown* device = replayer.deviceOf(draw);
        const Work work = [&] { replayer.runDraw(draw); };
        std::array<std::optional<double>, firstStatistic + std::size(statisticCounters)> values;
        replayer.seekToMeasure(draw);
        // The time has a pass of its own.
        if (counters.at(0) == 0)
            values[0] = timerMilliseconds(device, work);
        else if (const auto statistics =
                     countStatistics(device, [&] { values[1] = countSamples(device, work); }))
            std::ranges::copy(*statistics, values.begin() + firstStatistic);
        for (std::size_t at = 0; at < counters.size(); ++at)
            columns[at].push_back(values.at(counters[at]));
    }
    return columns;
}

player::TimerTest makeTimerTest(Replayer& replayer) {
    std::uint32_t draw = 1;
    const std::uint32_t draws = replayer.file().draws.count();
    while (draw < draws && !replayer.rasterizes(draw))
        ++draw;
    if (draws == 0 || !replayer.runs(draw) || !timerMilliseconds(replayer.deviceOf(draw), [] {}))
        return {};
    replayer.seekBefore(draw);
    replayer.invalidate();
    return [&replayer, draw](std::uint32_t load) {
        IUnknown* device = replayer.deviceOf(draw);
        std::optional<double> timer;
        const double wall = wallMilliseconds(device, [&] {
            timer = timerMilliseconds(device, [&] {
                for (std::uint32_t turn = 0; turn < load; ++turn)
                    replayer.executor().run(replayer.file().draw(draw));
            });
        });
        return player::TimerReading{timer.value_or(0), wall};
    };
}

} // namespace stillframe::d3d
