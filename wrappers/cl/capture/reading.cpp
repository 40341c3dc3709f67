#include "wrappers/cl/capture/reading.h"

#include "wrappers/cl/trace/journal.h"

namespace stillframe::cl {
namespace {

using Triple = std::array<std::size_t, 3>;

constexpr Triple origin{};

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
        throw std::runtime_error("reading " + objectName(memory.kind, memory.number) +
                                 " failed with " + constantName(error) + ".");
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

} // namespace stillframe::cl
