// The counters that mean the same in every API, under the names that users know. Any thread.
#pragma once

#include "protocol/data/frame_data.h"

#include <array>

namespace stillframe::player {

enum class Portable : std::uint8_t {
    // clang-format off
    GpuTime, SamplesPassed, VerticesSubmitted, PrimitivesSubmitted, VsInvocations, HsPatches,
    DsInvocations, GsInvocations, GsPrimitives, ClipperInputPrimitives, ClipperOutputPrimitives,
    PsInvocations, CsInvocations, AnySamplesPassed, PrimitivesGenerated
    // clang-format on
};

inline protocol::Counter portableCounter(Portable which) {
    constexpr std::array<std::array<const char*, 2>, 15> texts{{
        {"GPUTime", "How long the draw takes by itself"},
        {"SamplesPassed", "Samples that passed the depth and stencil tests"},
        {"VerticesSubmitted", "Vertices that the draw sent in"},
        {"PrimitivesSubmitted", "Points, lines, triangles or patches sent in"},
        {"VSInvocations", "Runs of the vertex shader"},
        {"HSPatches", "Patches that the tessellation control or hull shader took"},
        {"DSInvocations", "Runs of the tessellation evaluation or domain shader"},
        {"GSInvocations", "Runs of the geometry shader"},
        {"GSPrimitives", "Primitives that the geometry shader made"},
        {"ClipperInputPrimitives", "Primitives that reached clipping"},
        {"ClipperOutputPrimitives", "Primitives that left clipping"},
        {"PSInvocations", "Runs of the fragment or pixel shader, as the driver counts them: some "
                          "count whole blocks of pixels"},
        {"CSInvocations", "Runs of the compute shader"},
        {"AnySamplesPassed",
         "1 if a sample passed the depth and stencil tests, where they cannot be counted"},
        {"PrimitivesGenerated", "Primitives that left the last vertex stage"},
    }};
    const auto& [name, description] = texts.at(std::size_t(which));
    if (which == Portable::GpuTime)
        return {name, description, "Float64", "milliseconds", 0};
    return {name, description, "UInt64", "items", 1};
}

} // namespace stillframe::player
