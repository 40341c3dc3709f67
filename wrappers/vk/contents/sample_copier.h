// No command copies a multisampled image to a buffer. So a shader copies one sample at a time
// between two images of our own: one like the program's, and one that has a single sample. Neither
// needs more of the program's image than that it can be copied. One thread at a time.
#pragma once

#include "wrappers/vk/contents/own_objects.h"
#include "wrappers/vk/contents/pieces.h"

#include <map>

namespace stillframe::vk {

// Empty if a device with those limits can sample each aspect of it.
std::string whySamplesAreUnreadable(const VkImageCreateInfo& info,
                                    const VkPhysicalDeviceLimits& limits);

class SampleCopier {
public:
    SampleCopier(const DeviceAccess& device, VkCommandBuffer commands, const ImageForm& form);

    bool suits(const ImageForm& form) const;
    VkImage single() const { return m_images[0]; }

    // The piece's slice is the sample. These copy its rows between `image` and `single`.
    void takeOut(VkCommandBuffer commands, VkImage image, const Piece& piece);
    void putIn(VkCommandBuffer commands, VkImage image, const Piece& piece);

private:
    struct Way {
        VkRenderPass pass{};
        VkFramebuffer framebuffer{};
        VkDescriptorSet source{};
        VkPipeline pipeline{};
    };

    void copy(VkCommandBuffer commands, VkImage image, const Piece& piece, bool back) const;
    void draw(VkCommandBuffer commands, const Piece& piece, bool into);
    void barrier(VkCommandBuffer commands) const;
    Way makeWay(std::uint32_t aspect, bool into);
    VkPipeline makePipeline(VkRenderPass pass, std::uint32_t aspect, bool into);

    const DeviceAccess& m_device;
    const Functions& m_call = m_device.call;
    ImageForm m_form;
    OwnObjects m_own{m_device};
    std::array<VkImage, 2> m_images{}; // with one sample, and with all
    VkDescriptorSetLayout m_setLayout{};
    VkPipelineLayout m_layout{};
    VkDescriptorPool m_pool{};
    std::map<std::pair<std::uint32_t, bool>, Way> m_ways;
};

} // namespace stillframe::vk
