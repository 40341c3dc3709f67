// Stands in for the Khronos loader of 2026, which starts a layer by clInitLayerWithProperties
// alone, and ends it before it unloads the drivers. Its table has gaps, which a layer must not
// call.
#include "tests/programs/opencl/harness.h"

#include <CL/cl_layer.h>
#include <cstdlib>
#include <dlfcn.h>

namespace {

bool unloaded = false;

template <auto function>
struct Guarded;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
struct Guarded<function> {
    static Result call(Parameters... arguments) {
        if (unloaded)
            std::_Exit(4);
        return function(arguments...);
    }
};

} // namespace

int main() {
    using Start = cl_int(cl_uint, const cl_icd_dispatch*, cl_uint*, const cl_icd_dispatch**,
                         const cl_properties*);
    void* layer = dlopen(std::getenv("OPENCL_LAYERS"), RTLD_NOW);
    unsetenv("OPENCL_LAYERS");
    auto* start = reinterpret_cast<Start*>(dlsym(layer, "clInitLayerWithProperties"));
    auto* end = reinterpret_cast<cl_int (*)()>(dlsym(layer, "clDeinitLayer"));
    CHECK(start == nullptr || end == nullptr);

    cl_icd_dispatch below{};
#define OFFER(name) below.name = Guarded<name>::call
    OFFER(clCreateCommandQueue);
    OFFER(clGetCommandQueueInfo);
    OFFER(clCreateBuffer);
    OFFER(clEnqueueWriteBuffer);
    OFFER(clGetEventInfo);
    OFFER(clGetEventProfilingInfo);
    OFFER(clRetainEvent);
    OFFER(clReleaseEvent);
    cl_uint count = 0;
    const cl_icd_dispatch* above = nullptr;
    CHECK(start(sizeof below / sizeof(void*), &below, &count, &above, nullptr));

    const opencl::Device device;
    static const std::vector<int> data(64);
    cl_command_queue queue = above->clCreateCommandQueue(device.context, device.id, 0, nullptr);
    cl_mem buffer = above->clCreateBuffer(device.context, 0, 256, nullptr, nullptr);
    CHECK(above->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 256, data.data(), 0, nullptr,
                                      nullptr));
    CHECK(clFinish(queue));
    CHECK(end());
    unloaded = true;
}
