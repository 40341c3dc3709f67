// The one device of a Vulkan test program, and short ways to make things on it. Nothing is
// destroyed unless a scene means to.
#pragma once

#include "tests/programs/harness/basics.h"

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vulkan/vulkan_core.h>

#define CHECK(call) stillframe::programs::expect((call) >= 0, #call " to succeed")
// Of an extension.
#define VULKAN(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace stillframe::programs::vulkan {

constexpr std::uint32_t side = surfaceSize;
constexpr VkFormat colorFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat depthFormat = VK_FORMAT_D32_SFLOAT_S8_UINT;
constexpr VkRect2D wholeArea{{}, {side, side}};

extern VkInstance instance;
extern VkPhysicalDevice gpu;
extern VkDevice device;
extern VkQueue queue;
extern VkQueue otherQueue; // of another family, if there is one; else the same
extern std::uint32_t otherFamily;

// With every core feature that it has, the extensions that many scenes use, and those others.
void openDevice(bool windowed, const std::vector<const char*>& others);

struct Buffer {
    VkBuffer handle{};
    VkDeviceMemory memory{};
    void* mapped = nullptr;

    template <class T>
    T* as() const {
        return static_cast<T*>(mapped);
    }
};

struct Image {
    VkImage handle{};
    VkImageView view{};
    VkDeviceMemory memory{};
};

struct ImageOptions {
    VkFormat format = colorFormat;
    std::uint32_t size = side;
    std::uint32_t mips = 1;
    std::uint32_t layers = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool linear = false;
};

VkDeviceMemory newMemory(const VkMemoryRequirements& needs, bool onHost);
VkBuffer newUnboundBuffer(VkDeviceSize size, VkBufferUsageFlags usage);
// One on the host stays mapped.
Buffer newBuffer(VkDeviceSize size, VkBufferUsageFlags usage, bool onHost = true);
VkDeviceAddress addressOf(VkBuffer buffer);
// Its view is of an array.
Image newImage(VkImageUsageFlags usage, const ImageOptions& options = {});
Image noiseImage(std::uint32_t seed, std::uint32_t size = 16);
VkSampler newSampler();
void setName(VkObjectType type, const auto& handle, const char* name) {
    VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                       type, std::uint64_t(handle), name};
    CHECK(VULKAN(vkSetDebugUtilsObjectNameEXT)(device, &info));
}

using Commands = std::function<void(VkCommandBuffer)>;
// Each has a pool of its own, for any thread.
VkCommandBuffer newCommands(VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                            std::uint32_t family = 0);
VkCommandBuffer record(VkCommandBuffer commands, const Commands& body,
                       const VkCommandBufferInheritanceInfo* within = nullptr);
void submit(VkCommandBuffer commands);
// Records, submits and waits.
void runNow(const Commands& body);
void barrier(VkCommandBuffer commands);
void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);

} // namespace stillframe::programs::vulkan
