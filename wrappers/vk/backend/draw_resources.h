// What a draw has bound, as the capture's calls say. The player's thread.
#pragma once

#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

struct TargetImage {
    std::string slot; // color0 and up, depth, stencil, or else cleared or source
    ImagePlace place;
    std::uint32_t output = 0;
    std::optional<protocol::ImageAspect> aspect;
    std::uint32_t layers = 1;
};

// The one that is shown comes first. A dispatch has none.
std::vector<TargetImage> targetsOf(const CaptureFile& file, const Survey& survey,
                                   player::DrawId draw);

player::ResourceId idOf(Key key);
Key keyOf(player::ResourceId id);

// Follows the calls forwards, and starts again if it must go back.
class BoundResources {
public:
    BoundResources(const CaptureFile& file, const Survey& survey)
        : m_file(file), m_survey(survey) {}

    std::vector<player::Binding> at(player::DrawId draw);

private:
    void follow(const StoredCall& call);

    const CaptureFile& m_file;
    const Survey& m_survey;
    std::size_t m_position = 0;
    // By bind point, and then the number of the set.
    std::map<std::uint32_t, std::map<std::uint32_t, std::vector<Use>>> m_sets;
    std::map<std::string, Key> m_buffers; // by slot
};

} // namespace stillframe::vk
