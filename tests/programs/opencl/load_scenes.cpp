// The scenes of cl_scenes that make very many calls.
#include "tests/programs/opencl/harness.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

namespace opencl {
namespace {

constexpr std::size_t one = 1;

// Of each ten commands, one is a map and one its unmap; a call that fails comes on top.
void enqueueMany(const Device& device, cl_kernel kernel, long count) {
    cl_command_queue queue = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    cl_mem buffer = device.counting(4);
    setArguments(kernel, buffer, 1);
    for (long round = 0; round < count / 10; ++round) {
        for (int turn = 0; turn < 8; ++turn) {
            cl_event event = nullptr;
            CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr,
                                         turn % 2 ? &event : nullptr));
            if (event)
                clReleaseEvent(event);
        }
        check(clEnqueueNDRangeKernel(queue, kernel, 9, nullptr, &one, &one, 0, nullptr, nullptr) ==
                  CL_SUCCESS,
              "a bad range");
        void* mapped = clEnqueueMapBuffer(queue, buffer, round % 16 == 0, CL_MAP_READ, 0, 16, 0,
                                          nullptr, nullptr, nullptr);
        CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
    }
    CHECK(clFinish(queue));
}

double medianNanoseconds(int batches, int calls, const auto& batch) {
    std::vector<double> times;
    for (int turn = 0; turn < batches; ++turn) {
        const auto start = std::chrono::steady_clock::now();
        batch(calls);
        times.push_back(
            std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
                .count() /
            calls);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

void flood(const std::string& count) {
    const Device device;
    std::vector<cl_kernel> kernels(4);
    std::ranges::generate(kernels, [&] { return device.kernel(addSource, "add"); });
    {
        std::vector<std::jthread> threads;
        threads.reserve(kernels.size());
        for (cl_kernel kernel : kernels)
            threads.emplace_back(
                [&, kernel] { enqueueMany(device, kernel, std::stol(count) / 4); });
    }
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:"))
            std::printf("peak RSS MB %.1f\n", std::stod(line.substr(6)) / 1024);
    }
}

// An enqueue's time includes its share of the wait, in which a profiler reads its times.
// With `timed`, it does the least that any profiler must.
void cost(const std::string& word) {
    const bool timed = word == "timed";
    const Device device(timed ? CL_QUEUE_PROFILING_ENABLE : 0);
    const auto readTimesAndRelease = [](cl_event event) {
        cl_ulong time = 0;
        for (const cl_profiling_info name :
             {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END})
            CHECK(clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr));
        clReleaseEvent(event);
    };
    cl_kernel kernel = device.kernel(addSource, "add");
    setArguments(kernel, device.counting(4), 1);
    std::printf("ns per argument %.2f\n", medianNanoseconds(101, 10'000, [&](int calls) {
                    for (int value = 0; value < calls; ++value)
                        clSetKernelArg(kernel, 1, sizeof value, &value);
                }));
    std::printf("ns per enqueue %.1f\n", medianNanoseconds(101, 1000, [&](int calls) {
                    std::vector<cl_event> events(timed ? calls : 0);
                    for (int turn = 0; turn < calls; ++turn)
                        clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &one, &one, 0,
                                               nullptr, timed ? &events[turn] : nullptr);
                    CHECK(clFinish(device.queue));
                    std::ranges::for_each(events, readTimesAndRelease);
                }));
}

} // namespace opencl
