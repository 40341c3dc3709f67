// The scenes of cl_scenes whose kernels depend on what the program did before.
#include "tests/programs/opencl/harness.h"

#include <fstream>
#include <iterator>

namespace opencl {

// A list of four nodes, each in an allocation of its own. With `overrun`, the kernel reads past the
// last. With `undeclared`, the driver is not told of the nodes.
void linkedList(const std::string& word) {
    struct Node {
        Node* next;
        cl_long value;
    };
    const Device device;
    cl_kernel kernel =
        device.kernel("typedef struct Node { global struct Node* next; long value; } Node;\n"
                      "kernel void walk(global Node* head, global ulong* out, int overrun) {\n"
                      "    global Node* last = head;\n"
                      "    out[0] = 0;\n"
                      "    for (global Node* node = head; node; node = node->next)\n"
                      "        out[0] += (last = node)->value;\n"
                      "    out[0] += ((global Node*)(ulong)last)[overrun].value;\n"
                      "    out[1] = (ulong)last;\n"
                      "    ((global Node* global*)out)[2] = last;\n"
                      "}\n",
                      "walk");
    std::vector<Node*> nodes;
    for (cl_long value = 1; value <= 4; ++value) {
        const Node node{nodes.empty() ? nullptr : nodes.back(), value};
        nodes.push_back(static_cast<Node*>(clSVMAlloc(device.context, 0, sizeof node, 0)));
        CHECK(clEnqueueSVMMemcpy(device.queue, CL_TRUE, nodes.back(), &node, sizeof node, 0,
                                 nullptr, nullptr));
    }
    cl_mem out = device.counting(6);
    const int overrun = word == "overrun" ? 1 : 0;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, nodes.back()));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof overrun, &overrun));
    if (word != "undeclared")
        CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3 * sizeof(void*),
                                  nodes.data()));
    device.run(kernel, 1);
    std::printf("sum %d\n", device.read(out, 1)[0]);
}

// The host never fills a read-only buffer. The word names the kernel that has it before `use`.
void readOnly(const std::string& word) {
    const Device device;
    const std::string source =
        "kernel void fill(global int* data, global int* out) { data[get_global_id(0)] = 7; }\n"
        "kernel void peek(global const int* data, global int* out) { out[get_global_id(0)] = 1; }\n"
        "kernel void use(global int* data, global int* out) { out[0] = data[0] + 1; }\n";
    cl_mem data = clCreateBuffer(device.context, CL_MEM_READ_ONLY, 4, nullptr, nullptr);
    cl_mem out = device.counting(1);
    for (const char* name : {word.c_str(), "use"}) {
        cl_kernel kernel = device.kernel(source, name);
        setArguments(kernel, data, out);
        device.run(kernel, 1);
    }
    CHECK(clFinish(device.queue));
}

// If the file is missing, only compiles the kernel and keeps its binary there.
void cached(const std::string& file) {
    const Device device;
    std::ifstream stream(file, std::ios::binary);
    std::vector<unsigned char> binary(std::istreambuf_iterator<char>(stream), {});
    std::size_t size = binary.size();
    if (binary.empty()) {
        cl_program program = device.program(addSource);
        CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
        CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
        std::string text(size, '\0');
        char* place = text.data();
        CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr));
        std::ofstream(file, std::ios::binary) << text;
        return;
    }
    const unsigned char* bytes = binary.data();
    cl_program program =
        clCreateProgramWithBinary(device.context, 1, &device.id, &size, &bytes, nullptr, nullptr);
    CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "add", nullptr);
    cl_mem buffer = device.counting(64);
    setArguments(kernel, buffer, 1);
    device.run(kernel, 64);
    printSum(device.read(buffer, 64));
}

} // namespace opencl
