// What the player holds for its one capture, and the groups of requests that it answers. Each part
// is made when a request first needs it; one that fails is tried again by the next.
#pragma once

#include "player/player_loop.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class Session {
public:
    explicit Session(const char* path) : m_path(path) {}

    const CaptureFile& file() {
        if (!m_file)
            adoptEnvironment(m_file.emplace(m_path).info());
        return *m_file;
    }
    Replayer& replayer() { return m_replayer ? *m_replayer : m_replayer.emplace(file()); }

    // For answers that run calls of their own, which the first replay would take for the frame's.
    Replayer& checkedReplayer() {
        replayer().checkOnce();
        return *m_replayer;
    }

    // The picture that the last fidelity check counted, where replaying again would not give it.
    std::optional<protocol::Image>& unrepeatedPicture() { return m_unrepeated; }

private:
    const char* m_path;
    std::optional<CaptureFile> m_file;
    std::optional<Replayer> m_replayer;
    std::optional<protocol::Image> m_unrepeated;
};

void serveFrame(player::PlayerLoop& loop, Session& session);
void serveInspection(player::PlayerLoop& loop, Session& session);
void serveDebugging(player::PlayerLoop& loop, Session& session);
void serveProfiling(player::PlayerLoop& loop, Session& session);

} // namespace stillframe::gl
