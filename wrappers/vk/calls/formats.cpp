#include "wrappers/vk/calls/formats.h"

#include "protocol/calls/call_text.h"

namespace stillframe::vk {
namespace {

constexpr std::array planeAspects{VK_IMAGE_ASPECT_PLANE_0_BIT, VK_IMAGE_ASPECT_PLANE_1_BIT,
                                  VK_IMAGE_ASPECT_PLANE_2_BIT};

const FormatRow& rowOf(VkFormat format) {
    static constexpr FormatRow unknown{VK_FORMAT_UNDEFINED, 0, 1, 1};
    const auto found = std::ranges::find(formatRows, format, &FormatRow::format);
    return found != formatRows.end() ? *found : unknown;
}

bool hasChannel(const FormatRow& row, char name) {
    return std::ranges::count(row.channels, name, &base::Channel::name) != 0;
}

base::Format formatOf(const FormatRow& row, std::uint32_t aspect) {
    base::Format format{std::uint32_t(row.format),
                        protocol::calls::nameOfConstant(typeOf_VkFormat, row.format),
                        row.blockBytes,
                        row.blockWidth,
                        row.blockHeight,
                        row.compression};
    format.signedBlocks = row.signedBlocks;
    const char only = aspect == VK_IMAGE_ASPECT_DEPTH_BIT     ? 'D'
                      : aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 'S'
                                                              : '\0';
    for (const base::Channel& channel : row.channels) {
        if (only == '\0' && channel.name != '\0')
            format.channels.push_back(channel);
        // Each is copied by itself, and 24 bits as 32.
        if (only != '\0' && channel.name == only) {
            format.channels = {{only, 0, channel.bits, channel.encoding}};
            format.blockBytes = std::bit_ceil(channel.bits) / 8;
        }
    }
    return format;
}

} // namespace

VkImageAspectFlags aspectMaskOf(VkFormat format) {
    const FormatRow& row = rowOf(format);
    const VkImageAspectFlags mask = (hasChannel(row, 'D') ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
                                    (hasChannel(row, 'S') ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    return mask != 0 ? mask : VkImageAspectFlags(VK_IMAGE_ASPECT_COLOR_BIT);
}

std::vector<VkImageAspectFlagBits> aspectsOf(VkFormat format) {
    std::vector<VkImageAspectFlagBits> aspects;
    for (const FormatRow::Plane& plane : rowOf(format).planes)
        if (plane.format != VK_FORMAT_UNDEFINED)
            aspects.push_back(planeAspects.at(aspects.size()));
    const VkImageAspectFlags mask = aspects.empty() ? aspectMaskOf(format) : 0;
    for (const auto aspect :
         {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT})
        if ((mask & aspect) != 0)
            aspects.push_back(aspect);
    return aspects;
}

bool isSrgb(VkFormat format) {
    return rowOf(format).srgb;
}

Level ImageForm::level(std::uint32_t aspect, std::uint32_t mip) const {
    const auto shrunk = [&](std::uint32_t side) {
        return std::max(side >> std::min(mip, 31U), 1U);
    };
    const FormatRow& row = rowOf(format);
    const auto* plane = std::ranges::find(planeAspects, aspect);
    if (plane == planeAspects.end())
        return {
            formatOf(row, aspect),
            {shrunk(size.width), shrunk(size.height), samples != 1 ? samples : shrunk(size.depth)}};
    const FormatRow::Plane& part = row.planes.at(plane - planeAspects.begin());
    return {formatOf(rowOf(part.format), aspect),
            {shrunk(size.width / std::max<int>(part.widthDivisor, 1)),
             shrunk(size.height / std::max<int>(part.heightDivisor, 1)), 1}};
}

} // namespace stillframe::vk
