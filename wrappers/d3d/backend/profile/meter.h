// Measures some work on a device of any version, by its queries or by the wall clock. Each waits
// for its result, and is empty if the device has no such query.
#pragma once

#include "wrappers/d3d/system/com.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace stillframe::d3d {

using Work = std::function<void()>;
// In the order of D3D11_QUERY_DATA_PIPELINE_STATISTICS.
using Statistics = std::array<std::uint64_t, 11>;

std::optional<std::uint64_t> countSamples(IUnknown* device, const Work& work);
std::optional<Statistics> countStatistics(IUnknown* device, const Work& work);
// Of the primitives of stream output.
struct Streamed {
    std::uint64_t written;
    std::uint64_t needed;
};
std::optional<Streamed> countStreamed(IUnknown* device, const Work& work);
// Also empty if the timer was disturbed.
std::optional<double> timerMilliseconds(IUnknown* device, const Work& work);
// Each call of the result waits until the device has done all that it was given.
Work idleWait(IUnknown* device);
// From an idle device until it is idle again.
double wallMilliseconds(IUnknown* device, const Work& work);

} // namespace stillframe::d3d
