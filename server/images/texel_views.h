// Ways to look at an image's exact values: mapped for the eye, summed up, or as EXR. Any thread.
#pragma once

#include "protocol/data/inspection_data.h"

namespace stillframe::server {

struct ValueRange {
    double lowest = 0;
    double highest = 1;
};

// Channels count from 0 for red. The range is that of the finite values, if there are any.
std::optional<ValueRange> finiteRange(const protocol::Image& image,
                                      const std::vector<std::size_t>& channels);

// One channel shows as grey. Of several, the others show as black, or for alpha as opaque.
protocol::Image mapChannels(const protocol::Image& image, const std::vector<std::size_t>& channels,
                            ValueRange range, bool flip);

struct Histogram {
    std::vector<std::uint64_t> bins; // of equal width; the last takes the highest value too
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    double mean = 0; // of the finite values, within the range or not
};

Histogram histogramOf(const protocol::Image& image, std::size_t channel, ValueRange range,
                      std::size_t binCount);

// Unsigned integers stay so, and everything else becomes 32-bit floats.
std::string encodeExr(const protocol::Texels& texels);

} // namespace stillframe::server
