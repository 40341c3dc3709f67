// The commands of one queue whose times are still to be read. Nothing here ever waits for a
// command: their events are looked at whenever the program learns that something has ended, and
// now and then as it enqueues. Any thread.
#pragma once

#include "wrappers/cl/layer/hooks/functions.h"

#include <deque>
#include <memory>
#include <mutex>

namespace stillframe::cl {

class PendingCommands : public std::enable_shared_from_this<PendingCommands> {
public:
    explicit PendingCommands(bool outOfOrder) : m_outOfOrder(outOfOrder) {}

    // Takes over one reference to the event.
    void add(cl_event event, std::uint64_t command);
    // Moves the finished ones into the journal. `seen` are known to be among them.
    void collect(std::span<const cl_event> seen, bool thorough);
    bool holds(cl_event event);

private:
    struct Entry {
        cl_event event;
        std::uint64_t command;
    };
    using Lock = std::unique_lock<std::timed_mutex>;

    void collect(Lock lock, std::span<const cl_event> seen, bool thorough);
    std::size_t lookAhead(bool thorough);
    void takeArrivals();

    const bool m_outOfOrder;
    // Apart from m_collecting, which is held over the driver's calls: a callback may enqueue while
    // the driver holds a lock of its own.
    std::mutex m_arriving;
    std::vector<Entry> m_arrivals;
    std::uint32_t m_firstThread = 0;
    bool m_listed = false;
    std::atomic<bool> m_shared = false; // between threads, whose commands may be listed out of turn
    std::timed_mutex m_collecting;
    std::deque<Entry> m_entries;
    std::size_t m_credit = 0;
};

// Of every queue, since a command's end proves the end of all that it waited for.
void collectFinished(std::span<const cl_event> seen = {}, const PendingCommands* drained = nullptr);
// Whether one of the event's references is ours.
bool isPending(cl_event event);
// At exit, when the driver may be going: from now on events are read but not released.
void collectLast();

} // namespace stillframe::cl
