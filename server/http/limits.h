// What one server gives its clients at most (docs/security.md). Constants.
#pragma once

#include <chrono>
#include <cstdint>

namespace stillframe::server::http {

constexpr std::uint32_t largestHeader = 64 << 10; // with the URL
constexpr std::uint64_t largestBody = 64 << 20;
constexpr std::uint64_t mostBodyBytesAtOnce = 256 << 20;
// For the handshake and the header, from their first byte, however slowly the rest trickles in.
constexpr std::chrono::seconds timeForHeader{30};
constexpr std::size_t mostConnections = 256;
// Of those, connections whose right to be served has not been seen yet.
constexpr std::size_t mostStrangers = 128;

} // namespace stillframe::server::http
