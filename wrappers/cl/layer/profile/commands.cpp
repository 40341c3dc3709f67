// The calls that enqueue: each kernel and transfer gets a record, and an event to time it by.
#include "wrappers/cl/layer/capture/control.h"
#include "wrappers/cl/layer/profile/methods.h"
#include "wrappers/cl/layer/profile/pending_commands.h"
#include "wrappers/cl/layer/trace/journal.h"

namespace stillframe::cl {
namespace {

using protocol::journal::Command;

// The sizes of what is mapped, by address. Under objects.mutex.
auto& mappings = *new std::multimap<Word, std::uint64_t>;

std::uint64_t unmappedBytes(Word address) {
    const std::lock_guard lock(objects.mutex);
    const auto mapping = mappings.extract(address);
    return mapping ? mapping.mapped() : Command::unknown;
}

std::uint64_t transferredBytes(const Call& call) {
    if (call.id == Id::clEnqueueUnmapMemObject || call.id == Id::clEnqueueSVMUnmap)
        return unmappedBytes(call.words[call.id == Id::clEnqueueSVMUnmap ? 1 : 2]);
    const Function& function = call.function;
    std::uint64_t bytes = function.size >= 0 ? call.words[function.size] : Command::unknown;
    if (function.region >= 0) {
        const auto* region = call.get<const std::size_t*>(function.region);
        bytes = region[0] * region[1] * region[2];
    }
    if (function.region >= 0 && function.image >= 0) {
        const auto memory = objects.find(&Objects::memory, call.words[function.image]);
        bytes = memory && memory->image ? bytes * memory->image->pixelBytes : Command::unknown;
    }
    if (function.result.form == Form::Address || call.id == Id::clEnqueueSVMMap) {
        const std::lock_guard lock(objects.mutex);
        mappings.emplace(call.id == Id::clEnqueueSVMMap ? call.words[3] : call.result, bytes);
    }
    return bytes;
}

std::uint64_t localBytes(cl_kernel handle, Kernel& kernel, const Queue& queue) {
    const std::pair asked(queue.device, localArgumentsSet.load());
    if (const std::lock_guard lock(objects.mutex); kernel.localBytesOf == asked)
        return kernel.localBytes;
    std::uint64_t bytes = 0;
    if (driver.clGetKernelWorkGroupInfo(handle, queue.device, CL_KERNEL_LOCAL_MEM_SIZE,
                                        sizeof bytes, &bytes, nullptr) != CL_SUCCESS ||
        (bytes == 0 && !queue.countsLocalMemory))
        bytes = Command::unknown;
    const std::lock_guard lock(objects.mutex);
    kernel.localBytesOf = asked;
    return kernel.localBytes = bytes;
}

void describeRange(const Call& call, Command& command) {
    const bool task = call.id == Id::clEnqueueTask;
    const auto* global = task ? nullptr : call.get<const std::size_t*>(4);
    const auto* group = task ? nullptr : call.get<const std::size_t*>(5);
    command.dimensions = task ? 1 : std::min<Word>(call.words[2], 3);
    for (std::size_t axis = 0; axis < command.dimensions; ++axis) {
        command.global[axis] = global ? global[axis] : task;
        command.group[axis] = group ? group[axis] : task;
    }
}

void enqueueMeasured(Call& call) {
    const bool runsKernel = call.id == Id::clEnqueueNDRangeKernel || call.id == Id::clEnqueueTask;
    std::unique_lock lock(objects.mutex);
    const auto queue = objects.queues.find(call.words[0]);
    const auto kernel = runsKernel ? objects.kernels.find(call.words[1]) : nullptr;
    lock.unlock();
    if (!queue || (runsKernel && !kernel)) {
        if (call.forward())
            noteOnce(
                "commands of a queue or a kernel that an unknown extension made have no rows.");
        return;
    }
    cl_event event = nullptr;
    const int eventAt = call.function.event;
    if (call.given[eventAt] == 0)
        call.set(eventAt, &event);
    call.timed = true;
    if (!forwardCommand(call, queue.get(), kernel.get()))
        return;
    if (call.given[eventAt] != 0 && (event = *call.get<cl_event*>(eventAt)) != nullptr)
        driver.clRetainEvent(event);

    Command command{0, queue->number, threadId(), 0, call.start, call.end};
    if (kernel) {
        command.method = kernelMethod(*kernel, queue->device);
        describeRange(call, command);
        command.bytes = localBytes(call.get<cl_kernel>(1), *kernel, *queue);
    } else {
        command.method = transferMethod(call.id);
        command.bytes = transferredBytes(call);
    }
    const std::uint64_t number =
        appendRecord(protocol::journal::RecordType::Command, bytesOf(command));
    if (event != nullptr && queue->pending)
        queue->pending->add(event, number);
    else if (event != nullptr)
        driver.clReleaseEvent(event);
    if (config.captures)
        noteWrites(call, kernel.get());
    if (call.function.blocking >= 0 && call.words[call.function.blocking] != CL_FALSE) {
        collectFinished({&event, 1});
        settleCapture();
    }
}

void enqueueCommandBuffer(Call& call) {
    if (call.forward()) {
        noteOnce("the commands inside command buffers have no rows, and cannot be captured.");
        noteWrites(call, nullptr);
    }
}

} // namespace

void handleCommands() {
    for (Id id{}; id < Id::Count; id = Id(static_cast<int>(id) + 1)) {
        const Work work = functionOf(id).work;
        if (work == Work::Untimed)
            handle({id}, [](Call& call) { forwardCommand(call, nullptr, nullptr); });
        else if (work != Work::None)
            handle({id}, enqueueMeasured);
    }
    handle({Id::clEnqueueCommandBufferKHR}, enqueueCommandBuffer);
}

} // namespace stillframe::cl
