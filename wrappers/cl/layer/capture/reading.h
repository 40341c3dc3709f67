// One read of the program's memory, which runs when its turn in a queue comes. It owns the place
// that the driver writes to, so it must outlive that. Used by one thread at a time.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

#include <chrono>

namespace stillframe::cl {

class Reading {
public:
    // An image is read whole. Never waits; throws if the driver refuses.
    Reading(cl_command_queue queue, const Memory& memory, Range range,
            std::span<const cl_event> after);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    // Leaves its memory to the driver if the read has not ended.
    ~Reading();

    cl_event event() const { return m_event; }
    protocol::ByteView bytes() const { return {m_bytes.get(), m_size}; }

private:
    std::size_t m_size;
    std::unique_ptr<std::uint8_t[]> m_bytes;
    cl_event m_event = nullptr;
};

// CL_COMPLETE, an error, or a positive state if it has not ended.
cl_int statusOf(cl_event event);
// The same, after up to five seconds for it to end.
cl_int awaitBriefly(cl_event event);

// Through a queue of our own, whatever the program's have still to do. Throws if it fails.
protocol::Bytes readNow(const Memory& memory, Range range);

} // namespace stillframe::cl
