// Picks the dispatch to capture, and keeps the program's later work behind our reads of it.
#include "wrappers/cl/layer/capture/control.h"

#include "wrappers/cl/layer/capture/dispatch_capture.h"
#include "wrappers/cl/layer/capture/link.h"

#include <algorithm>
#include <strings.h>

namespace stillframe::cl {
namespace {

// Letter case counts only where it tells two kernels apart.
bool answersTo(const Kernel& kernel, const std::string& wanted) {
    if (wanted.empty() || kernel.name->text == wanted)
        return true;
    if (::strcasecmp(kernel.name->text.c_str(), wanted.c_str()) != 0)
        return false;
    const std::string siblings =
        ';' + infoText(driver.clGetProgramInfo, kernel.programHandle, CL_PROGRAM_KERNEL_NAMES) +
        ';';
    const std::lock_guard lock(objects.mutex);
    return siblings.find(';' + wanted + ';') == siblings.npos &&
           !objects.kernelNames.contains(wanted);
}

bool claimPlan(const Kernel& kernel, std::uint64_t number) {
    std::unique_lock lock(serverLink->mutex);
    const protocol::CapturePlan plan = serverLink->plan;
    lock.unlock();
    if (!answersTo(kernel, plan.kernel))
        return false;
    ++serverLink->progress;
    return number >= plan.first && serverLink->armed.exchange(false);
}

// A command that follows the captured kernel, in another queue or out of order, could otherwise
// overwrite its output before we have read it. Returns the new list, whose events it holds.
std::vector<cl_event> followOutputs(Call& call) {
    const int listAt = call.function.waitList;
    if (listAt < 0 || call.words[listAt] == 0 || call.words[listAt - 1] == 0)
        return {};
    const std::span given(call.get<const cl_event*>(listAt), call.words[listAt - 1]);
    const std::lock_guard lock(serverLink->mutex);
    if (serverLink->kernelEvent == nullptr ||
        std::ranges::count(given, serverLink->kernelEvent) == 0)
        return {};
    std::vector<cl_event> waits = serverLink->outputEvents;
    std::ranges::for_each(waits, driver.clRetainEvent);
    waits.insert(waits.end(), given.begin(), given.end());
    call.set(listAt - 1, waits.size());
    call.set(listAt, waits.data());
    return waits;
}

} // namespace

bool forwardCommand(Call& call, const Queue* queue, const Kernel* kernel) {
    const std::vector<cl_event> waits =
        serverLink->capturing ? followOutputs(call) : std::vector<cl_event>();
    const std::uint64_t number = kernel ? ++kernel->name->dispatches : 0;
    if (kernel && serverLink->armed && claimPlan(*kernel, number))
        DispatchCapture::start(call, *queue, *kernel, number);
    else
        call.forward();
    if (kernel && call.error != CL_SUCCESS)
        --kernel->name->dispatches;
    if (!waits.empty())
        std::for_each(waits.begin(), waits.end() - call.given[call.function.waitList - 1],
                      driver.clReleaseEvent);
    return call.error == CL_SUCCESS;
}

void settleCapture() {
    if (serverLink->capturing) {
        std::unique_lock lock(serverLink->mutex);
        if (serverLink->kernelEvent == nullptr || statusOf(serverLink->kernelEvent) <= CL_COMPLETE)
            serverLink->changed.wait(lock, [] { return !serverLink->capturing; });
    }
    waitWhileHeld();
}

} // namespace stillframe::cl
