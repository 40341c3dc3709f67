// A row for each kernel and transfer, in the order in which they were enqueued. One thread.
#pragma once

#include "server/opencl/journal/reader.h"

namespace stillframe::server::journal {

struct Row {
    records::Command command{};
    std::optional<records::Outcome> outcome; // empty if it was not seen to end
    const records::Method* method = nullptr;
    const std::string* device = nullptr;
    std::uint64_t order = 0;    // from 1, through all journals
    std::uint64_t dispatch = 0; // from 1, among those of its name in its process
    os::ProcessId pid = 0;
    std::string status;
    // Its start on the host's clock: the device's is tied to that by each command's enqueuing.
    std::uint64_t hostStart = 0;

    bool isKernel() const { return method->kind == records::Method::Kind::Kernel; }
    // Nanoseconds; empty unless the driver's times make sense.
    std::optional<std::uint64_t> time() const;
    std::optional<std::uint64_t> waitingTime() const;
};

void forEachRow(const JournalList& journals, const std::function<void(const Row&)>& take);

constexpr std::array columnNames{
    "Method",           "ExecutionOrder", "GlobalWorkSize", "GroupWorkSize", "Time",  "LDSSize",
    "DataTransferSize", "GPRs",           "ScratchRegs",    "FCStacks",      "Queue", "WaitTime",
    "Bandwidth",        "Dispatch",       "Status",         "Process",       "Thread"};

std::array<std::string, columnNames.size()> cellsOf(const Row& row);
void writeCsv(const JournalList& journals, const Sink& sink);

struct MethodTotal {
    std::string name;
    bool kernel = false;
    std::uint64_t count = 0;
    std::uint64_t timed = 0;
    std::uint64_t time = 0; // these three are nanoseconds, of those that are timed
    std::uint64_t shortest = UINT64_MAX;
    std::uint64_t longest = 0;
    std::uint64_t bytes = 0;
};

// The costliest first.
std::vector<MethodTotal> totalsOf(const JournalList& journals);
std::string milliseconds(double nanoseconds);

} // namespace stillframe::server::journal
