// A Vulkan replay at one moment. It runs to there only if contents are asked for.
#pragma once

#include "player/resource_view.h"
#include "wrappers/vk/backend/backend.h"

namespace stillframe::vk {

class View : public player::ResourceView {
public:
    View(Backend& backend, const player::Moment& moment) : m_backend(backend), m_moment(moment) {}

    std::vector<player::ResourceId> resources(player::ResourceKind kind, bool all) override;
    player::ResourceKind kindOf(player::ResourceId resource) override;
    protocol::Resource describe(player::ResourceId resource) override;
    player::ImageShape shapeOf(player::ResourceId image) override;
    std::string whyUnknown(player::ResourceId resource) override;
    player::ImageContents read(const player::Subresource& image, protocol::ImageAspect aspect,
                               player::Reading how) override;
    bool read(player::ResourceId buffer, std::uint64_t offset,
              std::span<std::uint8_t> into) override;
    std::vector<player::NamedImage> namedImages() override;
    std::vector<player::Binding> uses() override { return m_backend.bound().at(m_moment.draw); }

private:
    Backend& m_backend;
    player::Moment m_moment;
    const Catalog& m_catalog = m_backend.played().file().catalog();
};

} // namespace stillframe::vk
