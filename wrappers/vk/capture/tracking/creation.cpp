#include "wrappers/vk/capture/tracking/creation.h"

#include "wrappers/vk/capture/adjusted_calls.h"
#include "wrappers/vk/capture/ignored_pointers.h"
#include "wrappers/vk/capture/tracking/descriptors.h"

namespace stillframe::vk {
namespace {

using protocol::calls::valueAt;

template <class Arguments>
const auto& infoOf(const void* arguments) {
    return *static_cast<const Arguments*>(arguments)->pCreateInfo;
}

std::shared_ptr<Image> describeImage(const Device& device, const VkImageCreateInfo& info) {
    auto image = std::make_shared<Image>();
    image->form = ImageForm(info);
    image->linear = info.tiling == VK_IMAGE_TILING_LINEAR;
    image->sparse = (info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) != 0;
    image->layouts.assign(std::size_t(info.mipLevels) * info.arrayLayers,
                          {info.initialLayout, info.initialLayout});
    image->copiable = (usageGivenToDriver(info) & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
    if (!image->copiable)
        image->whyUnreadable = "it is transient or shared, and cannot be copied from";
    else if ((info.flags & VK_IMAGE_CREATE_PROTECTED_BIT) != 0)
        image->whyUnreadable = "it is protected";
    else if (image->form.level(aspectsOf(info.format)[0], 0).format.blockBytes == 0)
        image->whyUnreadable = "its format is newer than this build of Stillframe";
    else if (info.samples != VK_SAMPLE_COUNT_1_BIT)
        image->whyUnreadable = whySamplesAreUnreadable(info, device.properties.limits);
    return image;
}

std::shared_ptr<Object> describeBuffer(const Device& device, const args::CreateBuffer& call) {
    constexpr std::uint64_t mostSparseBytes = 4ULL << 30;
    const VkBufferCreateInfo& info = *call.pCreateInfo;
    auto buffer = std::make_shared<Buffer>();
    buffer->size = info.size;
    buffer->sparse = (info.flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) != 0;
    if (buffer->sparse && info.size > mostSparseBytes)
        buffer->whyMissing = buffer->whyUnreadable = "it is sparse, and larger than 4 GiB";
    if ((info.flags & VK_BUFFER_CREATE_PROTECTED_BIT) != 0)
        buffer->whyUnreadable = "it is protected";
    buffer->replayAddress = replayAddressOf(device, call);
    buffer->holdsStructures = mayHoldStructures(device, info);
    return buffer;
}

std::shared_ptr<Object> describeMemory(const Device& device, const args::AllocateMemory& call) {
    const VkMemoryAllocateInfo& info = *call.pAllocateInfo;
    auto memory = std::make_shared<Memory>();
    memory->size = info.allocationSize;
    memory->flags = device.memory.memoryTypes[info.memoryTypeIndex].propertyFlags;
    memory->replayAddress = replayAddressOf(device, call);
    memory->shared = findInChain<VkBaseInStructure>(
                         info.pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR) != nullptr;
    if (const auto* own = findInChain<VkImportMemoryHostPointerInfoEXT>(
            info.pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
        own != nullptr && own->handleType != 0) {
        memory->imported = true;
        memory->mapped = static_cast<const std::uint8_t*>(own->pHostPointer);
        memory->mappedSize = memory->size;
    }
    return memory;
}

std::shared_ptr<Object> describeSwapchain(const Device& device,
                                          const VkSwapchainCreateInfoKHR& info) {
    auto swapchain = std::make_shared<Swapchain>();
    swapchain->surface = wordOf(info.surface);
    swapchain->readable = canBeCopiedFrom(device, info);
    const bool mutableFormat = (info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0;
    VkImageCreateInfo& image = swapchain->imageInfo = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        nullptr,
        mutableFormat ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                      : 0U,
        VK_IMAGE_TYPE_2D,
        info.imageFormat,
        {info.imageExtent.width, info.imageExtent.height, 1},
        1,
        info.imageArrayLayers,
        VK_SAMPLE_COUNT_1_BIT,
        VK_IMAGE_TILING_OPTIMAL,
        info.imageUsage};
    VkImageCreateInfo listing = image;
    VkImageFormatListCreateInfo formats{};
    if (const auto* given = findInChain<VkImageFormatListCreateInfo>(
            info.pNext, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO)) {
        formats = {given->sType, nullptr, given->viewFormatCount, given->pViewFormats};
        listing.pNext = &formats;
    }
    VkImage none{};
    Output call;
    writeCall(call, args::CreateImage{.pCreateInfo = &listing, .pImage = &none});
    swapchain->imageCall = call.copy();
    return swapchain;
}

std::shared_ptr<Object> describeViews(const Device& device, const Command& command,
                                      const void* arguments) {
    if (command.base == args::CreateImageView::entry) {
        const VkImageViewCreateInfo& info = infoOf<args::CreateImageView>(arguments);
        auto view = std::make_shared<ImageView>();
        view->image = device.find<Image>(VK_OBJECT_TYPE_IMAGE, info.image);
        view->range = info.subresourceRange;
        return view;
    }
    const VkFramebufferCreateInfo& info = infoOf<args::CreateFramebuffer>(arguments);
    auto framebuffer = std::make_shared<Framebuffer>();
    if ((info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) == 0)
        for (VkImageView view : listOf(info.pAttachments, info.attachmentCount))
            framebuffer->views.push_back(device.find<ImageView>(VK_OBJECT_TYPE_IMAGE_VIEW, view));
    return framebuffer;
}

template <class Kind>
std::shared_ptr<Object> made(const auto& describe) {
    auto object = std::make_shared<Kind>();
    describe(*object);
    return object;
}

void describeSemaphore(Semaphore& semaphore, const VkSemaphoreCreateInfo& info) {
    const auto* type = findInChain<VkSemaphoreTypeCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    semaphore.timeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    semaphore.promised = semaphore.timeline ? type->initialValue : 0;
}

// Its libraries' groups follow its own.
std::uint32_t groupsOf(const Device& device, const VkRayTracingPipelineCreateInfoKHR& info) {
    std::uint32_t groups = info.groupCount;
    if (const VkPipelineLibraryCreateInfoKHR* parts = info.pLibraryInfo)
        for (VkPipeline part : listOf(parts->pLibraries, parts->libraryCount))
            if (const auto known = std::dynamic_pointer_cast<RayPipeline>(
                    device.find(VK_OBJECT_TYPE_PIPELINE, part)))
                groups += known->groupHandles.size() / groupHandleBytes;
    return groups;
}

void describeGroups(RayPipeline& pipeline, const Device& device,
                    const args::CreateRayTracingPipelinesKHR& call) {
    const std::uint32_t groups = groupsOf(device, *call.pCreateInfos);
    pipeline.groupHandles.resize(std::size_t(groups) * groupHandleBytes);
    if (!isLibrary(*call.pCreateInfos) && groups != 0)
        device.call.GetRayTracingShaderGroupHandlesKHR(device.handle, *call.pPipelines, 0, groups,
                                                       pipeline.groupHandles.size(),
                                                       pipeline.groupHandles.data());
}

std::shared_ptr<Object> describe(const Device& device, const Command& command, const void* all) {
    switch (command.base) {
    case args::CreateImage::entry:
        return describeImage(device, infoOf<args::CreateImage>(all));
    case args::CreateBuffer::entry:
        return describeBuffer(device, *static_cast<const args::CreateBuffer*>(all));
    case args::AllocateMemory::entry:
        return describeMemory(device, *static_cast<const args::AllocateMemory*>(all));
    case args::CreateSwapchainKHR::entry:
        return describeSwapchain(device, infoOf<args::CreateSwapchainKHR>(all));
    case args::CreateImageView::entry:
    case args::CreateFramebuffer::entry:
        return describeViews(device, command, all);
    case args::CreateRenderPass::entry:
        return made<RenderPass>(
            [&](auto& pass) { pass.outline = outlineOf(infoOf<args::CreateRenderPass>(all)); });
    case args::CreateRenderPass2::entry:
        return made<RenderPass>(
            [&](auto& pass) { pass.outline = outlineOf(infoOf<args::CreateRenderPass2>(all)); });
    case args::CreateDescriptorSetLayout::entry:
        return made<SetLayout>(
            [&](auto& one) { describeLayout(one, infoOf<args::CreateDescriptorSetLayout>(all)); });
    case args::CreateDescriptorUpdateTemplate::entry:
        return made<UpdateTemplate>([&](UpdateTemplate& pattern) {
            const auto& info = infoOf<args::CreateDescriptorUpdateTemplate>(all);
            pattern.entries.assign(info.pDescriptorUpdateEntries,
                                   info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount);
            pattern.bindPoint = info.pipelineBindPoint;
        });
    case args::CreateSemaphore::entry:
        return made<Semaphore>(
            [&](auto& one) { describeSemaphore(one, infoOf<args::CreateSemaphore>(all)); });
    case args::CreateQueryPool::entry:
        return made<QueryPool>([&](QueryPool& pool) {
            const VkQueryPoolCreateInfo& info = infoOf<args::CreateQueryPool>(all);
            if (info.queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
                pool.values = std::popcount(info.pipelineStatistics);
            else if (info.queryType == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT)
                pool.values = 2;
        });
    case args::GetDeviceQueue::entry:
        return made<Queue>([&](Queue& queue) {
            queue.family = static_cast<const args::GetDeviceQueue*>(all)->queueFamilyIndex;
        });
    case args::GetDeviceQueue2::entry:
        return made<Queue>([&](Queue& queue) {
            queue.family =
                static_cast<const args::GetDeviceQueue2*>(all)->pQueueInfo->queueFamilyIndex;
        });
    case args::CreateAccelerationStructureKHR::entry:
        return std::make_shared<AccelerationStructure>();
    case args::CreateRayTracingPipelinesKHR::entry:
        return made<RayPipeline>([&](RayPipeline& one) {
            describeGroups(one, device,
                           *static_cast<const args::CreateRayTracingPipelinesKHR*>(all));
        });
    case args::CreateCommandPool::entry:
    case args::CreateDescriptorPool::entry:
        return std::make_shared<Pool>();
    default:
        return std::make_shared<Object>();
    }
}

// A replay has none of these, or makes them in its own way.
bool needsItsCall(VkObjectType kind) {
    constexpr std::array without{VK_OBJECT_TYPE_DEVICE_MEMORY,
                                 VK_OBJECT_TYPE_SWAPCHAIN_KHR,
                                 VK_OBJECT_TYPE_QUEUE,
                                 VK_OBJECT_TYPE_SEMAPHORE,
                                 VK_OBJECT_TYPE_FENCE,
                                 VK_OBJECT_TYPE_EVENT,
                                 VK_OBJECT_TYPE_COMMAND_POOL,
                                 VK_OBJECT_TYPE_QUERY_POOL,
                                 VK_OBJECT_TYPE_DESCRIPTOR_POOL,
                                 VK_OBJECT_TYPE_PIPELINE_CACHE,
                                 VK_OBJECT_TYPE_DEFERRED_OPERATION_KHR,
                                 VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE};
    return std::ranges::count(without, kind) == 0;
}

void trackOne(Device& device, const Command& command, const void* arguments, const Type& type,
              std::uint64_t handle) {
    const auto kind = VkObjectType(type.tag);
    if (handle == 0)
        return;
    const std::shared_ptr<Object> object = describe(device, command, arguments);
    if ((type.marks & TypeMark::Uncaptured) != 0) {
        object->whyMissing = "objects of its kind are not captured";
    } else if (needsItsCall(kind)) {
        Arena arena;
        Numbering numbering(device, object.get());
        Output call;
        writeCall(call, Entry(&command - commands.data()),
                  withoutIgnoredPointers(device, command, arguments, arena), {&numbering});
        object->call = call.copy();
    }
    if (device.add(kind, handle, object) && kind == VK_OBJECT_TYPE_QUEUE)
        device.queues.push_back(std::static_pointer_cast<Queue>(object));
}

const Member* memberNamed(const Command& command, std::string_view name) {
    const auto found = std::ranges::find(command.type->members, name, &Member::name);
    return found != command.type->members.end() ? &*found : nullptr;
}

} // namespace

void trackCreation(Device& device, const Command& command, const void* arguments) {
    const auto* all = static_cast<const std::uint8_t*>(arguments);
    const Member& made = *std::ranges::find_if(
        command.type->members, [](const Member& one) { return one.has(Member::Output); });
    if (made.type->kind != protocol::calls::Kind::Handle)
        return;
    const auto* handles = valueAt<const std::uint8_t*>(all + made.offset);
    const auto handleAt = [&](std::size_t at) {
        std::uint64_t handle = 0;
        std::memcpy(&handle, handles + at * made.type->size, made.type->size);
        return handle;
    };
    const Member* count = memberNamed(command, "createInfoCount");
    const Member* infos = memberNamed(command, "pCreateInfos");
    if (count == nullptr || infos == nullptr)
        return trackOne(device, command, arguments, *made.type, handleAt(0));

    // Each of several gets a call of its own.
    Arena arena;
    std::uint8_t* single = arena.copyOf(all, command.type->size);
    const auto set = [&](const Member& member, auto value) {
        std::memcpy(single + member.offset, &value, sizeof value);
    };
    for (std::size_t at = 0; at < valueAt<std::uint32_t>(all + count->offset); ++at) {
        set(*count, std::uint32_t(1));
        set(*infos, valueAt<const std::uint8_t*>(all + infos->offset) + at * infos->type->size);
        set(made, handles + at * made.type->size);
        trackOne(device, command, single, *made.type, handleAt(at));
    }
}

void trackSwapchainImages(Device& device, const args::GetSwapchainImagesKHR& call) {
    const auto swapchain = device.find<Swapchain>(VK_OBJECT_TYPE_SWAPCHAIN_KHR, call.swapchain);
    const auto handles = listOf(call.pSwapchainImages, *call.pSwapchainImageCount);
    for (std::size_t at = swapchain ? swapchain->images.size() : SIZE_MAX; at < handles.size();
         ++at) {
        const std::shared_ptr<Image> image = describeImage(device, swapchain->imageInfo);
        image->ofSwapchain = true;
        image->call = swapchain->imageCall;
        image->copiable = swapchain->readable;
        image->whyUnreadable =
            swapchain->readable ? "" : "its window's images cannot be copied from";
        device.add(VK_OBJECT_TYPE_IMAGE, wordOf(handles[at]), image);
        swapchain->images.push_back(image);
    }
}

} // namespace stillframe::vk
