// Buffers, images, SVM and samplers, and which of their bytes anything has written.
#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/cl/layer/tracking/objects.h"

#include <algorithm>
#include <fmt/core.h>

namespace stillframe::cl {
namespace {

constexpr std::size_t mostRanges = 64;

ImageShape shapeOf(cl_mem image, cl_mem_object_type type) {
    const auto size = [&](cl_image_info name) {
        return std::max<std::size_t>(info<std::size_t>(driver.clGetImageInfo, image, name), 1);
    };
    const auto format = info<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT);
    const bool deep = type == CL_MEM_OBJECT_IMAGE3D;
    const bool layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool high = deep || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return {type,
            format.image_channel_order,
            format.image_channel_data_type,
            size(CL_IMAGE_ELEMENT_SIZE),
            size(CL_IMAGE_WIDTH),
            high ? size(CL_IMAGE_HEIGHT) : 1,
            deep ? size(CL_IMAGE_DEPTH) : 1,
            layered ? size(CL_IMAGE_ARRAY_SIZE) : 1};
}

std::string describe(const Memory& memory) {
    if (const auto& image = memory.image)
        return fmt::format("{} {}x{}x{} {} {}", constantName(image->type), image->width,
                           image->height, image->depth * image->layers,
                           constantName(image->channelOrder), constantName(image->channelType));
    if (memory.parent)
        return fmt::format("part of {} from byte {}", memory.parent->name(), memory.offset);
    return (memory.flags & CL_MEM_READ_ONLY) != 0    ? "read-only"
           : (memory.flags & CL_MEM_WRITE_ONLY) != 0 ? "write-only"
                                                     : "read-write";
}

Word parentOf(const Call& call) {
    if (call.id == Id::clCreateSubBuffer)
        return call.words[0];
    if (call.id == Id::clCreateImage || call.id == Id::clCreateImageWithProperties)
        return toWord(call.get<const cl_image_desc*>(call.id == Id::clCreateImage ? 3 : 4)->buffer);
    return 0;
}

void createMemory(Call& call) {
    if (!call.forward())
        return;
    const auto handle = fromWord<cl_mem>(call.result);
    const auto query = driver.clGetMemObjectInfo;
    const auto memory =
        std::make_shared<Memory>(Memory{call.function.kind, call.created, call.result,
                                        info<cl_context>(query, handle, CL_MEM_CONTEXT),
                                        info<cl_mem_flags>(query, handle, CL_MEM_FLAGS),
                                        info<std::size_t>(query, handle, CL_MEM_SIZE),
                                        objects.find(&Objects::memory, parentOf(call))});
    if (call.id == Id::clCreateSubBuffer)
        memory->offset = call.get<const cl_buffer_region*>(3)->origin;
    if (memory->kind == Kind::Image) {
        const ImageShape shape = shapeOf(handle, info<cl_uint>(query, handle, CL_MEM_TYPE));
        memory->size = shape.pixelBytes * shape.width * shape.height * shape.depth * shape.layers;
        memory->image = shape;
    }
    if ((memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ||
        call.function.bringsContents)
        memory->initialised = {{0, memory->size}};
    objects.put(&Objects::memory, call.result, memory);
    describeObject(call.result, describe(*memory), memory->size);
}

void countReference(Call& call) {
    const std::lock_guard lock(objects.mutex);
    if (const auto memory = objects.memory.find(call.words[0]))
        memory->references += call.id == Id::clRetainMemObject ? 1 : -1;
}

void allocateSvm(Call& call) {
    call.forward();
    if (call.result == 0)
        return;
    const auto memory = std::make_shared<Memory>(
        Memory{Kind::Svm, noteCreated(call.id, Kind::Svm, call.result), call.result,
               call.get<cl_context>(0), call.words[1], call.words[2]});
    memory->initialised = {{0, memory->size}}; // the host writes it unseen
    describeObject(call.result, describe(*memory), memory->size);
    const std::lock_guard lock(objects.mutex);
    objects.svm[call.result] = memory;
}

void forgetSvm(Id function, Word address) {
    noteReference(function, address, protocol::journal::Reference::Change::Released);
    const std::lock_guard notBeingRead(objects.freeingSvm);
    const std::lock_guard lock(objects.mutex);
    if (const auto freed = objects.svm.extract(address))
        freed.mapped()->references = 0;
}

void freeSvm(Call& call) {
    forgetSvm(call.id, call.words[1]);
}

// With a callback, the program frees the memory itself.
void freeSvmLater(Call& call) {
    if (call.forward() && call.words[3] == 0) {
        for (const Word address : std::span(call.get<Handle*>(2), call.words[1]))
            forgetSvm(call.id, address);
    }
}

void createSampler(Call& call) {
    if (!call.forward())
        return;
    const auto state = [&](cl_sampler_info name) {
        return info<cl_uint>(driver.clGetSamplerInfo, fromWord<cl_sampler>(call.result), name);
    };
    objects.put(&Objects::samplers, call.result,
                std::make_shared<SamplerState>(SamplerState{
                    state(CL_SAMPLER_NORMALIZED_COORDS) != 0, state(CL_SAMPLER_ADDRESSING_MODE),
                    state(CL_SAMPLER_FILTER_MODE)}));
}

// A kernel that writes such memory is at fault, and a later one that reads it is not.
void noteReadOnlyUse(Memory& memory, const Kernel& kernel, std::uint32_t position) {
    Memory& root = memory.parent ? *memory.parent : memory;
    const bool filled = std::ranges::any_of(
        root.initialised, [&](const Range& range) { return range.end - range.start >= root.size; });
    if (filled)
        return;
    const KernelParameter use{kernel.name->text, position};
    if (std::ranges::count(root.readOnlyUses, use) == 0)
        root.readOnlyUses.push_back(use);
}

} // namespace

std::string Memory::name() const {
    return objectName(kind, number);
}

// With too many gaps, they count as written: a doubt must never become a finding.
void Memory::markInitialised(std::uint64_t start, std::uint64_t length) {
    if (parent)
        return image ? parent->markInitialised() : parent->markInitialised(offset + start, length);
    Range added{start, start + length};
    std::erase_if(initialised, [&](const Range& range) {
        const bool touches = range.start <= added.end && added.start <= range.end;
        if (touches)
            added = {std::min(added.start, range.start), std::max(added.end, range.end)};
        return touches;
    });
    initialised.push_back(added);
    if (initialised.size() > mostRanges)
        initialised = {{0, size}};
}

std::shared_ptr<Memory> Objects::svmAround(Word address) const {
    const auto next = svm.upper_bound(address);
    if (next == svm.begin())
        return nullptr;
    const std::shared_ptr<Memory>& memory = std::prev(next)->second;
    return address < memory->handle + memory->size ? memory : nullptr;
}

void noteWrites(const Call& call, const Kernel* kernel) {
    const std::lock_guard lock(objects.mutex);
    const auto mark = [&](int handle, int start, int length) {
        if (const auto memory = objects.memory.find(call.words[handle]))
            memory->markInitialised(call.words[start], call.words[length]);
    };
    if (kernel != nullptr) {
        for (std::uint32_t position = 0; position < kernel->arguments.size(); ++position) {
            Memory* memory = kernel->arguments[position].memory.get();
            if (memory && (memory->flags & CL_MEM_READ_ONLY) == 0)
                memory->markInitialised();
            else if (memory && !memory->image)
                noteReadOnlyUse(*memory, *kernel, position);
        }
    } else if (call.id == Id::clEnqueueWriteBuffer) {
        mark(1, 3, 4);
    } else if (call.id == Id::clEnqueueFillBuffer) {
        mark(1, 4, 5);
    } else if (call.id == Id::clEnqueueCopyBuffer) {
        mark(2, 4, 5);
    } else if (call.id == Id::clEnqueueMapBuffer) {
        if (call.words[3] != CL_MAP_READ)
            mark(1, 4, 5);
    } else if (call.id == Id::clEnqueueNativeKernel || call.id == Id::clEnqueueCommandBufferKHR) {
        for (const auto& [handle, memory] : objects.memory.entries())
            memory->markInitialised();
    } else if (call.function.work != Work::Read && call.id != Id::clEnqueueUnmapMemObject) {
        for (const Word word : call.given) {
            if (const auto memory = objects.memory.find(word))
                memory->markInitialised();
        }
    }
}

void handleMemory() {
    for (Id id{}; id < Id::Count; id = Id(static_cast<int>(id) + 1)) {
        const Function& function = functionOf(id);
        if (function.effect == Effect::Creates && function.kind >= Kind::Buffer &&
            function.kind <= Kind::Pipe)
            handle({id}, createMemory);
    }
    handle({Id::clRetainMemObject, Id::clReleaseMemObject}, countReference);
    handle({Id::clSVMAlloc}, allocateSvm);
    handle({Id::clSVMFree}, freeSvm);
    handle({Id::clEnqueueSVMFree}, freeSvmLater);
    handle({Id::clCreateSampler, Id::clCreateSamplerWithProperties}, createSampler);
}

} // namespace stillframe::cl
