#include "wrappers/cl/layer/capture/reading.h"

#include "base/os/clock.h"

#include <thread>

namespace stillframe::cl {
namespace {

using Triple = std::array<std::size_t, 3>;

constexpr Triple origin{};
constexpr std::uint64_t longestWait = 5'000'000'000;

Triple regionOf(const ImageShape& image) {
    if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return {std::size_t(image.width), std::size_t(image.layers), 1};
    return {std::size_t(image.width), std::size_t(image.height),
            std::size_t(image.depth * image.layers)};
}

bool hostMayRead(const Memory& memory) {
    return (memory.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0 &&
           (!memory.parent || hostMayRead(*memory.parent));
}

} // namespace

Reading::Reading(cl_command_queue queue, const Memory& memory, Range range,
                 std::span<const cl_event> after)
    : m_size(range.end - range.start), m_bytes(new std::uint8_t[m_size]) {
    const auto handle = fromWord<cl_mem>(memory.handle);
    const cl_uint count = after.size();
    const cl_event* waits = after.empty() ? nullptr : after.data();
    const Triple region = memory.image ? regionOf(*memory.image) : origin;
    cl_int error = CL_SUCCESS;
    if (memory.kind == Kind::Svm) {
        error = driver.clEnqueueSVMMemcpy(queue, CL_FALSE, m_bytes.get(),
                                          fromWord<void*>(memory.handle + range.start), m_size,
                                          count, waits, &m_event);
    } else if (hostMayRead(memory)) {
        error =
            memory.image
                ? driver.clEnqueueReadImage(queue, handle, CL_FALSE, origin.data(), region.data(),
                                            0, 0, m_bytes.get(), count, waits, &m_event)
                : driver.clEnqueueReadBuffer(queue, handle, CL_FALSE, range.start, m_size,
                                             m_bytes.get(), count, waits, &m_event);
    } else if (cl_mem copy = driver.clCreateBuffer(memory.context, CL_MEM_READ_WRITE, m_size,
                                                   nullptr, &error)) {
        cl_event copied = nullptr;
        error = memory.image
                    ? driver.clEnqueueCopyImageToBuffer(queue, handle, copy, origin.data(),
                                                        region.data(), 0, count, waits, &copied)
                    : driver.clEnqueueCopyBuffer(queue, handle, copy, range.start, 0, m_size, count,
                                                 waits, &copied);
        if (error == CL_SUCCESS) {
            error = driver.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, m_size, m_bytes.get(), 1,
                                               &copied, &m_event);
            driver.clReleaseEvent(copied);
        }
        driver.clReleaseMemObject(copy);
    }
    if (error != CL_SUCCESS)
        throw std::runtime_error("reading " + memory.name() + " failed with " +
                                 constantName(error) + ".");
}

Reading::~Reading() {
    if (statusOf(m_event) > CL_COMPLETE)
        std::ignore = m_bytes.release();
    driver.clReleaseEvent(m_event);
}

cl_int statusOf(cl_event event) {
    cl_int status = CL_INVALID_EVENT;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                          nullptr);
    return status;
}

cl_int awaitBriefly(cl_event event) {
    const std::uint64_t start = os::realNanoseconds();
    while (statusOf(event) > CL_COMPLETE && os::realNanoseconds() - start < longestWait)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return statusOf(event);
}

protocol::Bytes readNow(const Memory& memory, Range range) {
    const auto devices =
        infoList<cl_device_id>(driver.clGetContextInfo, memory.context, CL_CONTEXT_DEVICES);
    const std::unique_ptr<_cl_command_queue, decltype(driver.clReleaseCommandQueue)> queue(
        devices.empty() ? nullptr
                        : driver.clCreateCommandQueue(memory.context, devices[0], 0, nullptr),
        driver.clReleaseCommandQueue);
    if (!queue)
        throw std::runtime_error("the driver gives no queue to read through. Ask again later.");
    const Reading reading(queue.get(), memory, memory.image ? Range{0, memory.size} : range, {});
    driver.clFlush(queue.get());
    if (const cl_int status = awaitBriefly(reading.event()); status != CL_COMPLETE)
        throw std::runtime_error(status > 0
                                     ? "the device is busy with that memory. Ask again later."
                                     : "the read failed with " + constantName(status) + ".");
    const auto bytes =
        reading.bytes().subspan(memory.image ? range.start : 0, range.end - range.start);
    return {bytes.begin(), bytes.end()};
}

} // namespace stillframe::cl
