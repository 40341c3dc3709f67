// How a Windows process reaches the bridge: over loopback TCP, with a secret as its first bytes.
// Plain values, for both sides.
#pragma once

#include <cstddef>

namespace stillframe::protocol {

// Holds PORT:SECRET. Only the same user can read a process's environment. stillframe.exe adds
// :ANSWER, with which it replies.
constexpr const char* bridgeVariable = "STILLFRAME_BRIDGE";
constexpr std::size_t secretLength = 32;
// From stillframe.exe: the APIs to hook, and the libraries of broken drivers. Both are lists.
constexpr const char* hooksVariable = "STILLFRAME_HOOKS";
constexpr const char* brokenDriversVariable = "STILLFRAME_BROKEN_DRIVERS";
// The server's PID, for a launcher that a script starts as `wine`.
constexpr const char* serverVariable = "STILLFRAME_SERVER";

// A Wine without its preloader, such as Debian's, loses one new process in several thousand: Linux
// has put its heap where Windows keeps its shared data. Another try gets another layout.
constexpr int startsUnderWine = 3;

// The exit status by which the player tells the bridge that it crashed.
constexpr int crashStatus = 139;

} // namespace stillframe::protocol
