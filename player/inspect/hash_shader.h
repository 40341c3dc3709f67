// Hashes texels on the GPU, where reading them back would take many times as long as their draw.
// Plain values.
#pragma once

#include <cstdint>
#include <string_view>

namespace stillframe::player {

// The start of the shader's buffer. The words follow, at a multiple of every texel's size.
struct HashHeader {
    std::uint64_t sum = 0;
    std::uint32_t words = 0;
    std::uint32_t mask = UINT32_MAX; // of the bits that count in each
    std::uint32_t unused[20] = {};
};

// A software renderer's memory is the processor's, which needs no shader to read it.
inline bool hashesOnGpu(std::string_view renderer) {
    const auto is = [&](std::string_view name) {
        return renderer.find(name) != std::string_view::npos;
    };
    return !is("llvmpipe") && !is("softpipe") && !is("SwiftShader");
}

// So many are fetched together, since two players that wait for each must take turns on the GPU.
constexpr std::size_t mostPendingHashes = 4096;

constexpr std::uint32_t hashGroupsFor(std::uint32_t words) {
    return words < 128 * 2048 ? words / 2048 + 1 : 128;
}

// Each word's term is one to one, so a single change always shows.
constexpr const char* hashShader = R"(#version 450
layout(local_size_x = 128) in;
layout(std430, binding = 0) buffer All {
    uint low, high, count, mask, unused[20], words[];
};
shared uint ofGroup[2];
uint stirred(uint value) {
    value = (value ^ value >> 16) * 0x9E3779B1u;
    value = (value ^ value >> 13) * 0xC2B2AE3Du;
    return value ^ value >> 16;
}
void main() {
    if (gl_LocalInvocationIndex < 2u)
        ofGroup[gl_LocalInvocationIndex] = 0u;
    barrier();
    uvec2 own = uvec2(0);
    for (uint at = gl_GlobalInvocationID.x; at < count; at += 128u * gl_NumWorkGroups.x) {
        uint word = words[at] & mask, place = stirred(at + 1u);
        own += uvec2(stirred(word ^ place), stirred(word * 0x27D4EB2Fu + stirred(~place)));
    }
    atomicAdd(ofGroup[0], own.x);
    atomicAdd(ofGroup[1], own.y);
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        atomicAdd(low, ofGroup[0]);
        atomicAdd(high, ofGroup[1]);
    }
})";

} // namespace stillframe::player
