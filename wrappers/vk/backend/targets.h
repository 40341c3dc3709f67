// The images that a draw has as its targets, as the capture's calls say. The player's thread.
#pragma once

#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

struct TargetImage {
    std::string slot; // color0 and up, depth, stencil, or else cleared or source
    ImagePlace place;
    std::uint32_t output = 0;
    std::optional<protocol::ImageAspect> aspect;
    std::uint32_t layers = 1;
    // Of an attachment.
    const Pass::Attachment* attachment = nullptr;
    VkImageLayout layout{};
};

// The one that is shown comes first. A dispatch has none.
std::vector<TargetImage> targetsOf(const CaptureFile& file, const Survey& survey,
                                   player::DrawId draw);

player::ResourceId idOf(Key key);
Key keyOf(player::ResourceId id);

// What a clear or a blit covers of that one.
std::vector<player::Box> areasOf(const CaptureFile& file, const Survey& survey, player::DrawId draw,
                                 const TargetImage& target);
// Of the call there. Of several regions, only the first is told.
std::optional<player::Destination> destinationAt(const CaptureFile& file, const Survey& survey,
                                                 std::size_t position);
// The pass that ends there. Null if none does.
const std::pair<const std::size_t, std::size_t>*
passEndingAt(const CaptureFile& file, const Survey& survey, std::size_t position);

player::Box boxOf(const VkRect2D& rect);

} // namespace stillframe::vk
