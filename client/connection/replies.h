// Reads the server's XML replies into plain values. Each reader throws on a reply of another form.
// Any thread.
#pragma once

#include "protocol/frame_data.h"

#include <string_view>

namespace stillframe::client::connection {

// A process that uses two APIs is two of these.
struct Process {
    std::string name;
    std::uint32_t pid = 0;
    std::string api;
    std::string commandLine;
    bool live = false;               // false once it has ended, and for a file
    bool held = false;               // by a capture
    std::uint64_t capturedFrame = 0; // 0 if it has no capture

    bool operator==(const Process&) const = default;
};

std::vector<Process> readProcesses(std::string_view xml);
double readSpeed(std::string_view xml);
std::vector<protocol::Event> readEvents(std::string_view xml);
protocol::Fidelity readFidelity(std::string_view xml);
std::vector<protocol::Counter> readCounters(std::string_view xml);
// Its columns are those of the known counters that some row has.
protocol::CounterTable readCounterTable(std::string_view xml,
                                        const std::vector<protocol::Counter>& known);

} // namespace stillframe::client::connection
