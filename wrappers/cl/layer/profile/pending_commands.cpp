#include "wrappers/cl/layer/profile/pending_commands.h"

#include "wrappers/cl/layer/trace/journal.h"

#include <algorithm>

namespace stillframe::cl {
namespace {

using protocol::journal::Outcome;
using QueueList = std::vector<std::shared_ptr<PendingCommands>>;

constexpr std::size_t arrivalsBetweenLooks = 256;
constexpr std::size_t outcomesInRecord = 64;
constexpr std::chrono::seconds longestTurn{1};

// The queues that have something pending.
std::mutex busyMutex;
QueueList& busyQueues = *new QueueList;
std::atomic<bool> exiting = false;

QueueList listBusyQueues() {
    const std::lock_guard lock(busyMutex);
    return busyQueues;
}

cl_int stateOf(cl_event event) {
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                          nullptr);
    return status;
}

// Empty while the command has not ended. Times are given only for one that has, so its state is
// asked first only if it is in doubt: some drivers report a refused query to the program.
std::optional<Outcome> outcomeOf(cl_event event, std::uint64_t command, bool likelyEnded) {
    if (!likelyEnded && stateOf(event) > CL_COMPLETE)
        return std::nullopt;
    Outcome outcome{command};
    const auto read = [&](cl_profiling_info name, std::uint64_t& time) {
        return driver.clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr) ==
               CL_SUCCESS;
    };
    outcome.timed = read(CL_PROFILING_COMMAND_END, outcome.end) &&
                    read(CL_PROFILING_COMMAND_START, outcome.start) &&
                    read(CL_PROFILING_COMMAND_QUEUED, outcome.queued);
    if (!outcome.timed && (outcome.error = stateOf(event)) > CL_COMPLETE)
        return std::nullopt;
    return outcome;
}

} // namespace

void PendingCommands::add(cl_event event, std::uint64_t command) {
    std::unique_lock arriving(m_arriving);
    m_arrivals.push_back({event, command});
    if (m_firstThread == 0)
        m_firstThread = threadId();
    else if (m_firstThread != threadId())
        m_shared.store(true, std::memory_order_relaxed);
    if (!std::exchange(m_listed, true)) {
        const std::lock_guard lock(busyMutex);
        busyQueues.push_back(shared_from_this());
    }
    const bool due = m_arrivals.size() >= arrivalsBetweenLooks;
    arriving.unlock();
    if (due)
        collect(Lock(m_collecting, std::try_to_lock), {}, false);
}

void PendingCommands::collect(std::span<const cl_event> seen, bool thorough) {
    Lock lock(m_collecting, std::try_to_lock);
    if (!lock)
        lock = Lock(m_collecting, longestTurn);
    collect(std::move(lock), seen, thorough);
}

// How many unfinished commands to look past. Out of order, any may have ended; a long list is gone
// through only so often that the work stays in proportion to the calls.
std::size_t PendingCommands::lookAhead(bool thorough) {
    constexpr std::size_t shareOfLook = 256;
    constexpr std::size_t mostThreadsOvertaking = 16;
    if (!m_outOfOrder)
        return m_shared ? mostThreadsOvertaking : 0;
    m_credit += shareOfLook;
    if (!thorough && m_credit < m_entries.size())
        return 0;
    m_credit = 0;
    return SIZE_MAX;
}

void PendingCommands::takeArrivals() {
    const std::lock_guard lock(m_arriving);
    m_entries.insert(m_entries.end(), m_arrivals.begin(), m_arrivals.end());
    m_arrivals.clear();
}

void PendingCommands::collect(Lock lock, std::span<const cl_event> seen, bool thorough) {
    if (!lock)
        return;
    takeArrivals();
    // In order, all before one that has ended have ended too.
    const auto hasEnded = [](const Entry& entry) { return stateOf(entry.event) == CL_COMPLETE; };
    std::size_t ended = 0;
    if (!m_outOfOrder && !m_shared && !m_entries.empty())
        ended = hasEnded(m_entries.back())
                    ? m_entries.size()
                    : std::partition_point(m_entries.begin(), m_entries.end() - 1, hasEnded) -
                          m_entries.begin();
    std::vector<cl_event> finished;
    std::array<Outcome, outcomesInRecord> outcomes;
    std::size_t count = 0;
    const auto flush = [&] {
        if (count > 0)
            appendRecord(protocol::journal::RecordType::Outcomes,
                         bytesOf(outcomes).first(std::exchange(count, 0) * sizeof(Outcome)));
    };
    const auto take = [&](const Entry& entry) {
        const std::optional<Outcome> outcome =
            outcomeOf(entry.event, entry.command, finished.size() < ended);
        if (!outcome)
            return false;
        finished.push_back(entry.event);
        outcomes[count++] = *outcome;
        if (count == outcomes.size())
            flush();
        return true;
    };
    auto kept = m_entries.begin();
    auto next = kept;
    for (std::size_t left = lookAhead(thorough); next != m_entries.end();) {
        if (const Entry entry = *next++; !take(entry)) {
            *kept++ = entry;
            if (left-- == 0)
                break;
        }
    }
    const bool cutShort = next != m_entries.end();
    m_entries.erase(kept, next);
    for (cl_event event : cutShort&& m_outOfOrder ? seen : seen.first(0)) {
        const auto entry = std::ranges::find(m_entries, event, &Entry::event);
        if (entry != m_entries.end() && take(*entry))
            m_entries.erase(entry);
    }
    flush();
    if (const std::lock_guard arriving(m_arriving); m_entries.empty() && m_arrivals.empty()) {
        m_listed = false;
        const std::lock_guard listing(busyMutex);
        std::erase(busyQueues, shared_from_this());
    }
    // A last release can run the program's callbacks.
    lock.unlock();
    for (cl_event event : finished) {
        if (!exiting)
            driver.clReleaseEvent(event);
    }
}

bool PendingCommands::holds(cl_event event) {
    const Lock lock(m_collecting, longestTurn);
    if (!lock)
        return false;
    takeArrivals();
    return std::ranges::find(m_entries, event, &Entry::event) != m_entries.end();
}

void collectFinished(std::span<const cl_event> seen, const PendingCommands* drained) {
    for (const auto& queue : listBusyQueues())
        queue->collect(seen, queue.get() == drained);
}

bool isPending(cl_event event) {
    return std::ranges::any_of(listBusyQueues(),
                               [&](const auto& queue) { return queue->holds(event); });
}

void collectLast() {
    exiting = true;
    for (const auto& queue : listBusyQueues())
        queue->collect({}, true);
    exiting = false;
}

} // namespace stillframe::cl
