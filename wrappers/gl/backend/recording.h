// The frame as lists, read from the capture alone. The player's thread.
#pragma once

#include "player/symbols.h"
#include "wrappers/gl/replay/capture_file.h"

namespace stillframe::gl {

class Recording : public player::Recording {
public:
    Recording(const char* path, std::size_t checkpoint) : m_file(path, checkpoint) {}

    const CaptureFile& file() const { return m_file; }

    const protocol::CaptureInfo& info() const override { return m_file.info(); }
    std::optional<protocol::Image> presented(std::size_t frame) const override {
        return m_file.presented(frame);
    }
    const player::DrawList& draws() const override { return m_file.draws(); }
    std::vector<protocol::Event> events() const override;
    std::vector<player::LoggedCall> log() const override;
    protocol::TracedCall textOf(const player::LoggedCall& call) const override;
    std::vector<std::string> describeStack(const std::string& stack) const override;
    std::vector<protocol::CallNote> errors() const override;
    std::vector<player::Transfer> transfers() const override;
    std::vector<player::Waste> wastes() const override;

private:
    CaptureFile m_file;
    mutable player::Symbols m_symbols;
};

} // namespace stillframe::gl
