// Lets one thread at a time make a run of calls while a frame is recorded. Threads that alternated
// call by call would cost each replay a change of context for each call. It only delays a thread,
// as a scheduler might, and never for long. Any thread.
#pragma once

#include <atomic>
#include <cstdint>

namespace stillframe::gl {

class Turns {
public:
    void await(std::uint32_t thread);

private:
    std::atomic<std::uint32_t> m_thread = 0;
    std::atomic<std::uint64_t> m_lastCall = 0; // in nanoseconds
};

} // namespace stillframe::gl
