// What the player's requests share. Each part is made when it is first needed, so that a fault in
// it is the answer to a request.
#pragma once

#include "player/player_loop.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

class Player {
public:
    explicit Player(StoredBlocks blocks) : m_blocks(std::move(blocks)) {}

    const CaptureFile& file() {
        return once(m_file, [&] { m_file.emplace(std::move(m_blocks)); });
    }
    Replayer& replayer() {
        return once(m_replayer, [&] { m_replayer.emplace(file()); });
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
    std::optional<CaptureFile> m_file;
    std::optional<Replayer> m_replayer;
    std::exception_ptr m_fault;
};

void serveFrame(player::PlayerLoop& loop, Player& player);
void serveInspection(player::PlayerLoop& loop, Player& player);
void serveDebugging(player::PlayerLoop& loop, Player& player);
void serveProfiling(player::PlayerLoop& loop, Player& player);

} // namespace stillframe::d3d
