// How a Windows process reaches the bridge: over loopback TCP, with a secret as its first bytes.
// Plain values, for both sides.
#pragma once

#include <cstddef>

namespace stillframe::protocol {

// Holds PORT:SECRET. Only the same user can read a process's environment.
constexpr const char* bridgeVariable = "STILLFRAME_BRIDGE";
constexpr std::size_t secretLength = 32;

// The exit status by which the player tells the bridge that it crashed.
constexpr int crashStatus = 139;

} // namespace stillframe::protocol
