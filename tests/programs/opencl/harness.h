// What the OpenCL test programs share. Any failure ends the program with status 3.
#pragma once

#include <CL/cl.h>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

namespace opencl {

void check(cl_int error, const char* what);
#define CHECK(call) opencl::check(call, #call)

// The first device of the first platform, with one queue that does not profile.
struct Device {
    explicit Device(cl_command_queue_properties flags = 0);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    cl_program program(const std::string& source) const;
    cl_kernel kernel(const std::string& source, const char* name, const char* options = "") const;
    // It holds 0, 1, 2 and so on.
    cl_mem counting(std::size_t count, cl_mem_flags flags = 0) const;
    std::vector<int> read(cl_mem buffer, std::size_t count) const;
    cl_event run(cl_kernel kernel, std::size_t items, cl_event after = nullptr) const;

    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
};

template <class... Values>
void setArguments(cl_kernel kernel, const Values&... values) {
    cl_uint position = 0;
    (CHECK(clSetKernelArg(kernel, position++, sizeof(Values), &values)), ...); // NOLINT
}

inline void printSum(const std::vector<int>& values) {
    std::printf("sum %lld\n", std::accumulate(values.begin(), values.end(), 0LL));
}

// Adds `amount` to each element.
constexpr const char* addSource = "kernel void add(global int* data, const int amount) {\n"
                                  "    data[get_global_id(0)] += amount;\n"
                                  "}\n";

// The scenes of cl_scenes, each with the word after its name.
void aliased(const std::string& word);
void image(const std::string& word);
void sharedMemory(const std::string& word);
void linked(const std::string& word);
void linkedList(const std::string& word);
void readOnly(const std::string& word);
void cached(const std::string& file);
void flood(const std::string& count);
void cost(const std::string& word);

} // namespace opencl
