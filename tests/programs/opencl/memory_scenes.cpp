// The scenes of cl_scenes whose kernels' memory or source is hard to capture.
#include "tests/programs/opencl/harness.h"

namespace opencl {

// The result is right only if `part` is the second half of `whole`.
void aliased(const std::string& /*word*/) {
    const Device device;
    cl_kernel kernel = device.kernel("kernel void alias(global int* whole, global int* part, "
                                     "global int* hidden, global int* none) {\n"
                                     "    const int i = get_global_id(0);\n"
                                     "    part[i] = hidden[i] * 2 + (none == 0);\n"
                                     "    whole[i] = whole[1024 + i] + 1;\n"
                                     "}\n",
                                     "alias");
    cl_mem whole = device.counting(2048);
    const cl_buffer_region half{4096, 4096};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    setArguments(kernel, whole, part, device.counting(1024, CL_MEM_HOST_WRITE_ONLY), cl_mem{});
    device.run(kernel, 1024);
    printSum(device.read(whole, 2048));
}

void image(const std::string& /*word*/) {
    const Device device;
    cl_kernel kernel = device.kernel(
        "kernel void shift(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {\n"
        "    const int2 at = (int2)(get_global_id(0) % 4, get_global_id(0) / 4);\n"
        "    write_imagei(out, at, read_imagei(in, sampler, at + (int2)(1, 0)) * 3);\n"
        "}\n",
        "shift");
    std::vector<int> pixels(64);
    std::iota(pixels.begin(), pixels.end(), 0);
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 4, 4};
    cl_mem in = clCreateImage(device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                              &shape, pixels.data(), nullptr);
    cl_mem out =
        clCreateImage(device.context, CL_MEM_WRITE_ONLY, &format, &shape, nullptr, nullptr);
    setArguments(kernel, in, out,
                 clCreateSampler(device.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                 CL_FILTER_NEAREST, nullptr));
    device.run(kernel, 16);
    const std::size_t origin[] = {0, 0, 0};
    const std::size_t region[] = {4, 4, 1};
    CHECK(clEnqueueReadImage(device.queue, out, CL_TRUE, origin, region, 0, 0, pixels.data(), 0,
                             nullptr, nullptr));
    printSum(pixels);
}

void sharedMemory(const std::string& /*word*/) {
    const Device device;
    cl_kernel kernel = device.kernel(addSource, "add");
    std::vector<int> values(128, 5);
    auto* shared = static_cast<int*>(clSVMAlloc(device.context, CL_MEM_READ_WRITE, 512, 0));
    CHECK(
        clEnqueueSVMMemcpy(device.queue, CL_TRUE, shared, values.data(), 512, 0, nullptr, nullptr));
    const int amount = 2;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, shared + 64));
    CHECK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    device.run(kernel, 64);
    CHECK(
        clEnqueueSVMMemcpy(device.queue, CL_TRUE, values.data(), shared, 512, 0, nullptr, nullptr));
    printSum(values);
    clSVMFree(device.context, shared);
}

// Links two sources, one with a header in memory, and makes the program anew from its binary.
void linked(const std::string& /*word*/) {
    const Device device;
    cl_program header = device.program("int twice(int x);\n");
    const char* headerName = "math/twice.h";
    cl_program parts[] = {
        device.program(
            "#include \"math/twice.h\"\n"
            "kernel void add(global int* data) { data[get_global_id(0)] += twice(STEP); }\n"),
        device.program("int twice(int x) { return 2 * x; }\n")};
    CHECK(clCompileProgram(parts[0], 0, nullptr, "-D STEP=4", 1, &header, &headerName, nullptr,
                           nullptr));
    CHECK(clCompileProgram(parts[1], 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    cl_program whole =
        clLinkProgram(device.context, 0, nullptr, "", 2, parts, nullptr, nullptr, nullptr);
    std::size_t size = 0;
    CHECK(clGetProgramInfo(whole, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    std::vector<unsigned char> binary(size);
    const unsigned char* bytes = binary.data();
    CHECK(clGetProgramInfo(whole, CL_PROGRAM_BINARIES, sizeof(void*), &bytes, nullptr));
    cl_program again =
        clCreateProgramWithBinary(device.context, 1, &device.id, &size, &bytes, nullptr, nullptr);
    CHECK(clBuildProgram(again, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(again, "add", nullptr);
    cl_mem buffer = device.counting(64);
    setArguments(kernel, buffer);
    device.run(kernel, 64);
    printSum(device.read(buffer, 64));
}

} // namespace opencl
