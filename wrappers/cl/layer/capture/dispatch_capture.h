// One capture, from its enqueue to its last block. The program never waits for it: reads of the
// kernel's memory go into the program's queue on both sides of the kernel, and a thread of its own
// sends them on. The kernel starts only once its inputs are with the server, so that they survive
// if it then crashes the program.
#pragma once

#include "wrappers/cl/layer/capture/reading.h"
#include "wrappers/cl/layer/capture/snapshot.h"

#include <list>

namespace stillframe::cl {

class DispatchCapture {
public:
    // Forwards the call. If the driver refuses it, there is no capture and the plan stands.
    static void start(Call& call, const Queue& queue, const Kernel& kernel, std::uint64_t number);

    DispatchCapture(const Queue& queue, const Kernel& kernel)
        : m_snapshot(takeSnapshot(queue, kernel)) {}
    DispatchCapture(const DispatchCapture&) = delete;
    DispatchCapture& operator=(const DispatchCapture&) = delete;
    ~DispatchCapture();

private:
    void enqueue(Call& call, const Queue& queue);
    void deliver();
    cl_int await(const std::vector<cl_event>& events, bool limited) const;
    void sendInputs();
    void sendOutputs() const;
    void openGate();

    Snapshot m_snapshot;
    std::string m_failure;
    std::list<Reading> m_inputs;
    std::list<Reading> m_outputs;
    std::vector<std::uint32_t> m_written; // the allocation of each output
    cl_event m_gate = nullptr;
    cl_event m_kernel = nullptr;
};

} // namespace stillframe::cl
