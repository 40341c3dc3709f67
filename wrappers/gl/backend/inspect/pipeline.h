// The pipeline of a draw, stage by stage, as the draw finds it. The player's thread.
#pragma once

#include "protocol/data/inspection_data.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class PipelineReader {
public:
    // Goes to the frame's start, to learn what each context holds when it is new.
    explicit PipelineReader(Replayer& replayer);

    protocol::Pipeline read(std::uint32_t draw);

private:
    void markDefaults(protocol::Pipeline& pipeline);

    Replayer& m_replayer;
    std::map<std::uint32_t, std::map<std::string, std::string>> m_defaults; // by context and name
};

} // namespace stillframe::gl
