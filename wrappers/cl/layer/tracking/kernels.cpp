// Kernels and their arguments, which OpenCL cannot be asked for.
#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {
namespace {

void addKernel(Word handle, Word program) {
    const std::string name =
        infoText(driver.clGetKernelInfo, fromWord<cl_kernel>(handle), CL_KERNEL_FUNCTION_NAME);
    describeObject(handle, name);
    const std::lock_guard lock(objects.mutex);
    KernelName& shared = objects.kernelNames[name];
    if (shared.text.empty())
        shared.text = name;
    objects.kernels.put(handle,
                        std::make_shared<Kernel>(Kernel{&shared, fromWord<cl_program>(program),
                                                        objects.programs.find(program)}));
}

void createKernel(Call& call) {
    if (call.forward())
        addKernel(call.result, call.words[0]);
}

void createAllKernels(Call& call) {
    if (!call.forward() || call.words[2] == 0)
        return;
    const cl_uint count = std::min(call.get<cl_uint>(1), *call.get<cl_uint*>(3));
    for (const Word kernel : std::span(call.get<Handle*>(2), count)) {
        noteCreated(call.id, Kind::Kernel, kernel);
        addKernel(kernel, call.words[0]);
    }
}

void cloneKernel(Call& call) {
    const auto original = objects.find(&Objects::kernels, call.words[0]);
    if (!call.forward() || !original)
        return;
    describeObject(call.result, original->name->text);
    const std::lock_guard lock(objects.mutex);
    objects.kernels.put(call.result, std::make_shared<Kernel>(*original));
}

// Needs objects.mutex.
KernelArgument* emptiedArgument(const Call& call) {
    const auto kernel = objects.kernels.find(call.words[0]);
    if (!kernel)
        return nullptr;
    if (kernel->arguments.size() <= call.words[1])
        kernel->arguments.resize(call.words[1] + 1);
    KernelArgument& argument = kernel->arguments[call.words[1]];
    argument.value.value.clear();
    argument = {{.value = std::move(argument.value.value)}}; // keeps its storage
    return &argument;
}

void setArgument(Call& call) {
    if (call.words[3] == 0)
        ++localArgumentsSet;
    if (!call.forward() || !config.captures)
        return;
    const std::lock_guard lock(objects.mutex);
    KernelArgument* argument = emptiedArgument(call);
    if (argument == nullptr)
        return;
    argument->value.size = call.words[2];
    const auto* bytes = call.get<const std::uint8_t*>(3);
    if (bytes == nullptr)
        return;
    argument->value.value.assign(bytes, bytes + call.words[2]);
    if (Handle handle = 0; call.words[2] == sizeof handle) {
        std::memcpy(&handle, bytes, sizeof handle);
        argument->memory = objects.memory.find(handle);
        if (const auto sampler = objects.samplers.find(handle))
            argument->value.sampler = *sampler;
    }
}

void setPointerArgument(Call& call) {
    if (!call.forward() || !config.captures)
        return;
    const std::lock_guard lock(objects.mutex);
    KernelArgument* argument = emptiedArgument(call);
    const Word address = call.words[2];
    if (argument == nullptr || address == 0)
        return;
    argument->memory = objects.svmAround(address);
    if (argument->memory)
        argument->value.offset = address - argument->memory->handle;
    else
        argument->value.problem = "points into memory that clSVMAlloc did not make";
}

void setExecutionInfo(Call& call) {
    if (!call.forward() || call.words[1] != CL_KERNEL_EXEC_INFO_SVM_PTRS)
        return;
    const std::lock_guard lock(objects.mutex);
    const auto* pointers = call.get<const Handle*>(3);
    if (const auto kernel = objects.kernels.find(call.words[0]); kernel && pointers)
        kernel->indirectPointers.assign(pointers, pointers + call.words[2] / sizeof(Handle));
}

} // namespace

void handleKernels() {
    handle({Id::clCreateKernel}, createKernel);
    handle({Id::clCreateKernelsInProgram}, createAllKernels);
    handle({Id::clCloneKernel}, cloneKernel);
    handle({Id::clSetKernelArg}, setArgument);
    handle({Id::clSetKernelArgSVMPointer, Id::clSetKernelArgSVMPointerARM,
            Id::clSetKernelArgMemPointerINTEL},
           setPointerArgument);
    handle({Id::clSetKernelExecInfo}, setExecutionInfo);
}

} // namespace stillframe::cl
