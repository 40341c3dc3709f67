// The frame as lists, read from the capture alone. The player's thread.
#pragma once

#include "wrappers/gl/replay/capture_file.h"

namespace stillframe::gl {

class Recording : public player::Recording {
public:
    explicit Recording(const char* path) : m_file(path) {}

    const CaptureFile& file() const { return m_file; }

    const protocol::CaptureInfo& info() const override { return m_file.info(); }
    std::optional<protocol::Image> presented() const override { return m_file.presented(); }
    const player::DrawList& draws() const override { return m_file.draws(); }
    std::vector<protocol::Event> events() const override;
    protocol::Trace calls() const override;
    std::vector<protocol::CallNote> errors() const override;
    std::vector<player::Transfer> transfers() const override;
    std::vector<player::Waste> wastes() const override;

private:
    CaptureFile m_file;
};

} // namespace stillframe::gl
