// How an image's texels lie in a buffer that they are copied to. Any thread.
#pragma once

#include "wrappers/vk/calls/api.h"

namespace stillframe::vk {

// For a barrier, which takes all of a format's planes as its colour.
VkImageAspectFlags aspectMaskOf(VkFormat format);
// For copies.
std::vector<VkImageAspectFlagBits> aspectsOf(VkFormat format);
bool isSrgb(VkFormat format);

// One aspect of one mip.
struct Level {
    base::Format format; // with no blockBytes if the tables lack it
    VkExtent3D size;     // samples count as slices

    base::Extent extent() const { return format.extent(size.width, size.height, size.depth); }
};

struct ImageForm {
    ImageForm() = default;
    explicit ImageForm(const VkImageCreateInfo& info)
        : format(info.format), size(info.extent), mips(info.mipLevels), layers(info.arrayLayers),
          samples(info.samples) {}

    Level level(std::uint32_t aspect, std::uint32_t mip) const;

    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent3D size{};
    std::uint32_t mips = 0;
    std::uint32_t layers = 0;
    std::uint32_t samples = 1;
};

} // namespace stillframe::vk
