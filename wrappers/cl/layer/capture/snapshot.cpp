#include "wrappers/cl/layer/capture/snapshot.h"

#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/inject/process_info.h"

#include <algorithm>
#include <numeric>

namespace stillframe::cl {
namespace {

// An argument's bytes, within the outermost buffer around them.
struct Use {
    std::size_t argument;
    std::shared_ptr<Memory> own;
    std::shared_ptr<Memory> root;
    Range range;
};

std::vector<Use> usesOf(const Kernel& kernel, Snapshot& snapshot) {
    std::vector<Use> uses;
    for (const auto& [value, memory] : kernel.arguments) {
        Argument& argument = snapshot.dispatch.arguments.emplace_back(value);
        if (!memory)
            continue;
        if (memory->kind == Kind::Pipe) {
            argument.problem = "is a pipe";
        } else if (memory->references <= 0) {
            argument.problem = "was released before the dispatch";
        } else {
            const bool part = memory->parent && !memory->image;
            uses.push_back({snapshot.dispatch.arguments.size() - 1,
                            memory,
                            part ? memory->parent : memory,
                            {memory->offset, memory->offset + memory->size}});
        }
    }
    std::ranges::sort(uses, {},
                      [](const Use& use) { return std::pair(use.root->handle, use.range.start); });
    return uses;
}

// Sub-buffers that do not overlap stay apart, so that an access past one's end shows.
void addAllocation(Snapshot& snapshot, std::span<const Use> uses, Range range) {
    const Memory& root = *uses[0].root;
    const bool alone =
        std::ranges::all_of(uses, [&](const Use& use) { return use.own == uses[0].own; });
    const auto& source = alone ? uses[0].own : uses[0].root;
    Allocation allocation{source->name(), range.end - range.start};
    allocation.image = root.image;
    for (const Use& use : uses) {
        allocation.readable |= (use.own->flags & CL_MEM_WRITE_ONLY) == 0;
        allocation.writable |= (use.own->flags & CL_MEM_READ_ONLY) == 0;
        Argument& argument = snapshot.dispatch.arguments[use.argument];
        argument.allocation = snapshot.places.size();
        argument.extent = use.own->size - argument.offset;
        argument.offset += use.range.start - range.start;
    }
    for (const Range& written : root.parent ? std::vector{range} : root.initialised) {
        if (written.start < range.end && range.start < written.end)
            allocation.initialised.push_back({std::max(written.start, range.start) - range.start,
                                              std::min(written.end, range.end) - range.start});
    }
    snapshot.places.push_back({source, alone ? Range{0, allocation.size} : range});
    snapshot.dispatch.allocations.push_back(std::move(allocation));
    snapshot.setting.allocations.push_back(
        {root.kind == Kind::Svm ? root.handle : 0, root.readOnlyUses});
}

void addArguments(Snapshot& snapshot, const Kernel& kernel) {
    const std::vector<Use> uses = usesOf(kernel, snapshot);
    for (auto first = uses.begin(); first != uses.end();) {
        Range range = first->range;
        auto end = first + 1;
        for (; end != uses.end() && end->root == first->root && end->range.start < range.end; ++end)
            range.end = std::max(range.end, end->range.end);
        addAllocation(snapshot, {first, end}, range);
        first = end;
    }
    for (const Use& image : uses) {
        if (image.root->parent && std::ranges::count(uses, image.root->parent, &Use::root) > 0)
            snapshot.info.warnings.emplace_back("an image and the buffer that it lies in are both "
                                                "arguments; the simulation keeps them apart.");
    }
}

} // namespace

Snapshot takeSnapshot(const Queue& queue, const Kernel& kernel) {
    Snapshot snapshot{{kernel.name->text}, inject::describeProcess()};
    snapshot.info.api = "OpenCL";
    snapshot.info.environment.clear();
    snapshot.info.vendor = infoText(driver.clGetDeviceInfo, queue.device, CL_DEVICE_VENDOR);
    snapshot.info.renderer = infoText(driver.clGetDeviceInfo, queue.device, CL_DEVICE_NAME);
    snapshot.info.driverVersion = infoText(driver.clGetDeviceInfo, queue.device, CL_DRIVER_VERSION);
    if (info<cl_uint>(driver.clGetDeviceInfo, queue.device, CL_DEVICE_ADDRESS_BITS) == 32)
        snapshot.info.warnings.emplace_back(
            "size_t and pointers have 32 bits on the device, and 64 in the simulation.");
    snapshot.context = queue.context;
    snapshot.device = queue.device;
    snapshot.setting.sharesAllMemory =
        (info<cl_device_svm_capabilities>(driver.clGetDeviceInfo, queue.device,
                                          CL_DEVICE_SVM_CAPABILITIES) &
         CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
    const std::lock_guard lock(objects.mutex);
    snapshot.indirectPointers = kernel.indirectPointers;
    snapshot.dispatch.origin = kernel.program ? kernel.program->origin : "an unknown extension";
    if (kernel.program)
        snapshot.compilations = kernel.program->compilations;
    addArguments(snapshot, kernel);
    return snapshot;
}

void addRange(Dispatch& dispatch, const Call& call) {
    if (call.id == Id::clEnqueueTask) {
        dispatch.offset = {0};
        dispatch.global = dispatch.group = {1};
        return;
    }
    const auto sizes = [&](std::size_t position) {
        const auto* first = call.get<const std::size_t*>(position);
        return std::vector<std::uint64_t>(first, first ? first + call.words[2] : first);
    };
    dispatch.offset = sizes(3);
    dispatch.global = sizes(4);
    dispatch.group = sizes(5);
    dispatch.offset.resize(call.words[2]);
    dispatch.global.resize(call.words[2]);
}

} // namespace stillframe::cl
