#include "wrappers/vk/capture/tracking/lifetimes.h"

#include "wrappers/vk/calls/arguments.h"
#include "wrappers/vk/capture/frames.h"
#include "wrappers/vk/capture/tracking/creation.h"
#include "wrappers/vk/capture/tracking/descriptors.h"
#include "wrappers/vk/capture/tracking/open_buffers.h"
#include "wrappers/vk/capture/tracking/submissions.h"

namespace stillframe::vk {
namespace {

void emptyPool(Device& device, VkObjectType kind, std::uint64_t handle) {
    const auto pool = device.find<Pool>(kind, handle);
    if (!pool)
        return;
    for (const std::uint64_t member : pool->members)
        device.remove(kind == VK_OBJECT_TYPE_COMMAND_POOL ? VK_OBJECT_TYPE_COMMAND_BUFFER
                                                          : VK_OBJECT_TYPE_DESCRIPTOR_SET,
                      member);
    pool->members.clear();
}

template <class Kind>
void freeMembers(Device& device, VkObjectType kind, const auto& handles) {
    for (const auto handle : handles) {
        if (const auto member = device.find<Kind>(kind, handle))
            member->pool->members.erase(member->handle);
        device.remove(kind, wordOf(handle));
    }
}

// All of these have the device, and then the object.
void destroy(Device& device, const Command& command, const void* arguments) {
    const Member& member = command.type->members[1];
    if (member.type == nullptr || member.type->kind != protocol::calls::Kind::Handle)
        return;
    const auto kind = VkObjectType(member.type->tag);
    const auto handle = protocol::calls::valueAt<std::uint64_t>(
        static_cast<const std::uint8_t*>(arguments) + member.offset);
    if (kind == VK_OBJECT_TYPE_COMMAND_POOL || kind == VK_OBJECT_TYPE_DESCRIPTOR_POOL)
        emptyPool(device, kind, handle);
    if (const auto swapchain =
            kind == VK_OBJECT_TYPE_SWAPCHAIN_KHR ? device.find<Swapchain>(kind, handle) : nullptr)
        for (const std::shared_ptr<Image>& image : swapchain->images)
            device.remove(VK_OBJECT_TYPE_IMAGE, image->handle);
    if (const auto memory =
            kind == VK_OBJECT_TYPE_DEVICE_MEMORY ? device.find<Memory>(kind, handle) : nullptr)
        memory->mapped = nullptr;
    if (kind == VK_OBJECT_TYPE_DEFERRED_OPERATION_KHR)
        device.deferred.erase(handle);
    if (command.base != args::ResetDescriptorPool::entry)
        device.remove(kind, handle);
}

void allocateCommandBuffers(Device& device, const args::AllocateCommandBuffers& call) {
    const VkCommandBufferAllocateInfo& info = *call.pAllocateInfo;
    const auto pool = device.find<Pool>(VK_OBJECT_TYPE_COMMAND_POOL, info.commandPool);
    for (VkCommandBuffer handle : listOf(call.pCommandBuffers, info.commandBufferCount)) {
        const auto buffer = std::make_shared<CommandBuffer>();
        buffer->pool = pool;
        buffer->secondary = info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        if (pool && device.add(VK_OBJECT_TYPE_COMMAND_BUFFER, wordOf(handle), buffer))
            pool->members.insert(wordOf(handle));
    }
}

void followRecording(Device& device, VkCommandBuffer handle, bool begins) {
    const auto buffer = device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
    if (!buffer)
        return;
    if (!begins)
        return OpenBuffer::remove(handle);
    buffer->reset();
    buffer->wantsCallStacks = frameControl().wantsCallStacks();
    OpenBuffer::add(device, *buffer);
}

void noteAddress(Device& device, VkBuffer handle, std::uint64_t address) {
    const auto buffer = device.find<Buffer>(VK_OBJECT_TYPE_BUFFER, handle);
    if (buffer && buffer->address == 0 && address != 0) {
        buffer->address = address;
        ++buffer->edition;
        device.addressed.emplace(address, buffer);
    }
}

// A structure is saved as its buffer's bytes, which may point into each other.
void noteAddressForStructures(Device& device, const Buffer& buffer) {
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                         handleOf<VkBuffer>(buffer.handle)};
    const auto ask =
        either(device.call.GetBufferDeviceAddressKHR, device.call.GetBufferDeviceAddress);
    if (buffer.holdsStructures)
        noteAddress(device, info.buffer, ask(device.handle, &info));
}

void noteAddress(Device& device, const args::GetAccelerationStructureDeviceAddressKHR& call) {
    if (const auto structure = device.find<AccelerationStructure>(
            VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, call.pInfo->accelerationStructure))
        structure->edition += std::exchange(structure->address, call.result) != call.result ? 1 : 0;
}

void finishDeferred(Device& device, VkDeferredOperationKHR operation) {
    if (const auto waiting = device.deferred.extract(wordOf(operation)))
        trackCreation(device, commands[waiting.mapped().entry], &waiting.mapped());
}

#ifdef VK_EXT_host_image_copy
void noteHostCopy(Device& device, VkImage handle) {
    if (const auto image = device.find<Image>(VK_OBJECT_TYPE_IMAGE, handle))
        ++image->hostCopies;
}

void changeLayouts(Device& device, const args::TransitionImageLayoutEXT& call) {
    for (const auto& one : listOf(call.pTransitions, call.transitionCount))
        if (const auto image = device.find<Image>(VK_OBJECT_TYPE_IMAGE, one.image))
            setLayouts(*image, one.subresourceRange, one.newLayout, one.newLayout);
}
#endif

void bind(Device& device, VkObjectType kind, std::uint64_t handle, VkDeviceMemory memory,
          std::uint64_t offset) {
    const auto resource = device.find<Resource>(kind, handle);
    if (!resource)
        return;
    resource->memory = device.find<Memory>(VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
    resource->offset = offset;
    ++resource->edition;
    if (kind == VK_OBJECT_TYPE_BUFFER)
        return noteAddressForStructures(device, static_cast<Buffer&>(*resource));
    if (aspectsOf(static_cast<Image&>(*resource).form.format)[0] == VK_IMAGE_ASPECT_PLANE_0_BIT)
        return;
    VkMemoryRequirements needs{};
    device.call.GetImageMemoryRequirements(device.handle, handleOf<VkImage>(handle), &needs);
    resource->size = needs.size;
}

void bindImages(Device& device, const args::BindImageMemory2& call) {
    for (const VkBindImageMemoryInfo& one : listOf(call.pBindInfos, call.bindInfoCount)) {
        bind(device, VK_OBJECT_TYPE_IMAGE, wordOf(one.image), one.memory, one.memoryOffset);
        // The program's own image then stands for that of the swapchain.
        const auto* shown = findInChain<VkBindImageMemorySwapchainInfoKHR>(
            one.pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        const auto image = device.find<Image>(VK_OBJECT_TYPE_IMAGE, one.image);
        if (const auto swapchain =
                shown != nullptr && image
                    ? device.find<Swapchain>(VK_OBJECT_TYPE_SWAPCHAIN_KHR, shown->swapchain)
                    : nullptr;
            swapchain && shown->imageIndex < swapchain->images.size()) {
            image->ofSwapchain = true;
            ++image->copies;
            device.remove(VK_OBJECT_TYPE_IMAGE,
                          std::exchange(swapchain->images[shown->imageIndex], image)->handle);
        }
    }
}

void map(Device& device, VkDeviceMemory handle, std::uint64_t offset, std::uint64_t size,
         const void* address) {
    const auto memory = device.find<Memory>(VK_OBJECT_TYPE_DEVICE_MEMORY, handle);
    if (!memory || memory->imported)
        return;
    memory->mapped = static_cast<const std::uint8_t*>(address);
    memory->mappedOffset = offset;
    memory->mappedSize = std::min(size, memory->size - offset);
}

void label(Device& device, std::uint32_t kind, std::uint64_t handle, const char* text) {
    if (const std::shared_ptr<Object> object = device.find(VkObjectType(kind), handle)) {
        object->label = text != nullptr ? text : "";
        ++object->edition;
    }
}

void updateByTemplate(Device& device, const args::UpdateDescriptorSetWithTemplate& call) {
    const auto pattern = device.find<UpdateTemplate>(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE,
                                                     call.descriptorUpdateTemplate);
    if (!pattern)
        return;
    Arena arena;
    const auto writes = writesOf(*pattern, call.pData, call.descriptorSet, arena);
    updateSets(device, {call.device, std::uint32_t(writes.size()), writes.data()});
}

} // namespace

VkDeviceMemory memoryMappedBy(const Command& command, const void* arguments) {
#ifdef VK_KHR_map_memory2
    if (command.base == args::MapMemory2KHR::entry)
        return as<args::MapMemory2KHR>(arguments).pMemoryMapInfo->memory;
#endif
    return command.base == args::MapMemory::entry ? as<args::MapMemory>(arguments).memory
                                                  : VK_NULL_HANDLE;
}

VkDeviceMemory memoryUnmappedBy(const Command& command, const void* arguments) {
#ifdef VK_KHR_map_memory2
    if (command.base == args::UnmapMemory2KHR::entry)
        return as<args::UnmapMemory2KHR>(arguments).pMemoryUnmapInfo->memory;
#endif
    return command.base == args::UnmapMemory::entry ? as<args::UnmapMemory>(arguments).memory
                                                    : VK_NULL_HANDLE;
}

void trackBefore(Device& device, const Command& command, const void* arguments) {
    VkDeviceMemory unmapped = memoryUnmappedBy(command, arguments);
    if (!command.has(Trait::Destroys) && wordOf(unmapped) == 0)
        return;
    const std::lock_guard lock(device.mutex);
    if (wordOf(unmapped) != 0) {
        map(device, unmapped, 0, 0, nullptr);
    } else if (command.base == args::FreeCommandBuffers::entry) {
        const auto& call = as<args::FreeCommandBuffers>(arguments);
        freeMembers<CommandBuffer>(device, VK_OBJECT_TYPE_COMMAND_BUFFER,
                                   listOf(call.pCommandBuffers, call.commandBufferCount));
    } else if (command.base == args::FreeDescriptorSets::entry) {
        const auto& call = as<args::FreeDescriptorSets>(arguments);
        freeMembers<DescriptorSet>(device, VK_OBJECT_TYPE_DESCRIPTOR_SET,
                                   listOf(call.pDescriptorSets, call.descriptorSetCount));
    } else {
        destroy(device, command, arguments);
    }
}

void trackAfter(Device& device, const Command& command, const void* arguments) {
    const std::lock_guard lock(device.mutex);
    switch (command.base) {
    case args::AllocateCommandBuffers::entry:
        return allocateCommandBuffers(device, as<args::AllocateCommandBuffers>(arguments));
    case args::BeginCommandBuffer::entry:
    case args::EndCommandBuffer::entry:
        return followRecording(device, protocol::calls::valueAt<VkCommandBuffer>(arguments),
                               command.base == args::BeginCommandBuffer::entry);
    case args::AllocateDescriptorSets::entry:
        return allocateSets(device, as<args::AllocateDescriptorSets>(arguments));
    case args::UpdateDescriptorSets::entry:
        return updateSets(device, as<args::UpdateDescriptorSets>(arguments));
    case args::UpdateDescriptorSetWithTemplate::entry:
        return updateByTemplate(device, as<args::UpdateDescriptorSetWithTemplate>(arguments));
    case args::GetSwapchainImagesKHR::entry:
        return trackSwapchainImages(device, as<args::GetSwapchainImagesKHR>(arguments));
    case args::BindBufferMemory::entry: {
        const auto& call = as<args::BindBufferMemory>(arguments);
        return bind(device, VK_OBJECT_TYPE_BUFFER, wordOf(call.buffer), call.memory,
                    call.memoryOffset);
    }
    case args::BindImageMemory::entry: {
        const auto& call = as<args::BindImageMemory>(arguments);
        return bind(device, VK_OBJECT_TYPE_IMAGE, wordOf(call.image), call.memory,
                    call.memoryOffset);
    }
    case args::BindBufferMemory2::entry: {
        const auto& call = as<args::BindBufferMemory2>(arguments);
        for (const VkBindBufferMemoryInfo& one : listOf(call.pBindInfos, call.bindInfoCount))
            bind(device, VK_OBJECT_TYPE_BUFFER, wordOf(one.buffer), one.memory, one.memoryOffset);
        return;
    }
    case args::BindImageMemory2::entry:
        return bindImages(device, as<args::BindImageMemory2>(arguments));
    case args::MapMemory::entry: {
        const auto& call = as<args::MapMemory>(arguments);
        return map(device, call.memory, call.offset, call.size, *call.ppData);
    }
#ifdef VK_KHR_map_memory2
    case args::MapMemory2KHR::entry: {
        const auto& call = as<args::MapMemory2KHR>(arguments);
        const VkMemoryMapInfoKHR& info = *call.pMemoryMapInfo;
        return map(device, info.memory, info.offset, info.size, *call.ppData);
    }
#endif
    case args::GetBufferDeviceAddress::entry: {
        const auto& call = as<args::GetBufferDeviceAddress>(arguments);
        return noteAddress(device, call.pInfo->buffer, call.result);
    }
    case args::GetAccelerationStructureDeviceAddressKHR::entry:
        return noteAddress(device, as<args::GetAccelerationStructureDeviceAddressKHR>(arguments));
    case args::CreateRayTracingPipelinesKHR::entry:
        if (const auto& call = as<args::CreateRayTracingPipelinesKHR>(arguments);
            call.result == VK_OPERATION_DEFERRED_KHR)
            device.deferred[wordOf(call.deferredOperation)] = call;
        else
            trackCreation(device, command, arguments);
        return;
    case args::DeferredOperationJoinKHR::entry:
        if (const auto& call = as<args::DeferredOperationJoinKHR>(arguments);
            call.result == VK_SUCCESS)
            finishDeferred(device, call.operation);
        return;
    case args::GetDeferredOperationResultKHR::entry:
        if (const auto& call = as<args::GetDeferredOperationResultKHR>(arguments);
            call.result != VK_NOT_READY)
            finishDeferred(device, call.operation);
        return;
#ifdef VK_EXT_host_image_copy
    case args::CopyMemoryToImageEXT::entry:
        return noteHostCopy(
            device, as<args::CopyMemoryToImageEXT>(arguments).pCopyMemoryToImageInfo->dstImage);
    case args::CopyImageToImageEXT::entry:
        return noteHostCopy(
            device, as<args::CopyImageToImageEXT>(arguments).pCopyImageToImageInfo->dstImage);
    case args::TransitionImageLayoutEXT::entry:
        return changeLayouts(device, as<args::TransitionImageLayoutEXT>(arguments));
#endif
    case args::SetDebugUtilsObjectNameEXT::entry: {
        const auto& info = *as<args::SetDebugUtilsObjectNameEXT>(arguments).pNameInfo;
        return label(device, info.objectType, info.objectHandle, info.pObjectName);
    }
    case args::DebugMarkerSetObjectNameEXT::entry: {
        // The two sorts of number agree for the objects of Vulkan 1.0.
        const auto& info = *as<args::DebugMarkerSetObjectNameEXT>(arguments).pNameInfo;
        return label(device, info.objectType, info.object, info.pObjectName);
    }
    default:
        if (command.has(Trait::Creates))
            trackCreation(device, command, arguments);
    }
}

} // namespace stillframe::vk
