// A Vulkan capture as lists. The player's thread.
#pragma once

#include "player/symbols.h"
#include "protocol/data/profile_data.h"
#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

class PlayedRecording : public player::Recording {
public:
    PlayedRecording(const std::filesystem::path& path, std::size_t checkpoint)
        : m_file(path, checkpoint), m_survey(m_file) {}

    const CaptureFile& file() const { return m_file; }
    const Survey& survey() const { return m_survey; }

    const protocol::CaptureInfo& info() const override { return m_file.info(); }
    std::optional<protocol::Image> presented(std::size_t frame) const override {
        return m_file.container().presentedImage(frame);
    }
    const player::DrawList& draws() const override { return m_survey.draws; }
    std::vector<protocol::Event> events() const override;
    std::vector<player::LoggedCall> log() const override;
    protocol::TracedCall textOf(const player::LoggedCall& call) const override {
        return traceOf(m_file.calls()[call.position]);
    }
    std::vector<std::string> describeStack(const std::string& stack) const override {
        return m_symbols.describe(stack);
    }
    std::vector<protocol::CallNote> errors() const override;
    std::vector<player::Transfer> transfers() const override;
    std::vector<player::Waste> wastes() const override;

    protocol::CallNote callStackOf(player::DrawId draw) const;
    protocol::DrawBindings bindingsOf(player::DrawId draw) const;

private:
    CaptureFile m_file;
    Survey m_survey;
    mutable player::Symbols m_symbols;
};

} // namespace stillframe::vk
