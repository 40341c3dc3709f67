// Runs of bytes. Any thread.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::base {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

// It may differ between builds, so it is never stored.
inline std::uint64_t hashOf(std::string_view text, std::uint64_t before = 0) {
    return before * 0x100000001B3 + std::hash<std::string_view>()(text);
}

inline std::uint64_t hashOf(ByteView bytes, std::uint64_t before = 0) {
    return hashOf(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()),
                  before);
}

} // namespace stillframe::base
