// What the player's requests share. Each part is made when it is first needed, so that a fault in
// it is the answer to a request.
#pragma once

#include "wrappers/d3d/backend/backend.h"
#include "wrappers/d3d/reduce/draft.h"

namespace stillframe::d3d {

class Player {
public:
    explicit Player(StoredBlocks blocks) : m_blocks(std::move(blocks)) {}

    const CallRecording& recording() {
        return once(m_recording, [&] { m_recording.emplace(std::move(m_blocks)); });
    }
    ReplayBackend& backend() {
        return once(m_backend, [&] { m_backend.emplace(recording()); });
    }
    // For a player that is asked nothing else.
    std::unique_ptr<player::Draft> draft(std::uint64_t frame) {
        return std::make_unique<Draft>(std::move(m_blocks), frame);
    }

private:
    template <class Part>
    Part& once(std::optional<Part>& part, const auto& make) {
        if (!part && m_fault)
            std::rethrow_exception(m_fault);
        try {
            if (!part)
                make();
        } catch (...) {
            m_fault = std::current_exception();
            throw;
        }
        return *part;
    }

    StoredBlocks m_blocks;
    std::optional<CallRecording> m_recording;
    std::optional<ReplayBackend> m_backend;
    std::exception_ptr m_fault;
};

} // namespace stillframe::d3d
