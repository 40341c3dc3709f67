#include "tests/programs/opencl/harness.h"

#include <cstdlib>

namespace opencl {

void check(cl_int error, const char* what) {
    if (error != CL_SUCCESS) {
        std::fprintf(stderr, "%s gave %d\n", what, error);
        std::_Exit(3);
    }
}

Device::Device(cl_command_queue_properties flags) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    cl_int error = CL_SUCCESS;
    CHECK(clGetPlatformIDs(1, &platform, nullptr));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr));
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &error);
    queue = clCreateCommandQueue(context, id, flags, &error);
    check(error, "clCreateCommandQueue");
}

Device::~Device() {
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

cl_program Device::program(const std::string& source) const {
    const char* text = source.c_str();
    return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
}

cl_kernel Device::kernel(const std::string& source, const char* name, const char* options) const {
    cl_program built = program(source);
    CHECK(clBuildProgram(built, 0, nullptr, options, nullptr, nullptr));
    cl_int error = CL_SUCCESS;
    cl_kernel made = clCreateKernel(built, name, &error);
    check(error, "clCreateKernel");
    clReleaseProgram(built);
    return made;
}

cl_mem Device::counting(std::size_t count, cl_mem_flags flags) const {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(),
                          nullptr);
}

std::vector<int> Device::read(cl_mem buffer, std::size_t count) const {
    std::vector<int> values(count);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                              nullptr, nullptr));
    return values;
}

cl_event Device::run(cl_kernel kernel, std::size_t items, cl_event after) const {
    cl_event event = nullptr;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after ? 1 : 0,
                                 after ? &after : nullptr, &event));
    return event;
}

} // namespace opencl
