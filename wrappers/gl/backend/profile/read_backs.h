// Reads into the player's memory what the program read into its own. A replay needs none of that,
// but it is part of the frame's time. The player's thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class ReadBacks {
public:
    explicit ReadBacks(Replayer& replayer) : m_replayer(replayer) {}

    // Where the replay stands before that call. False if the driver refuses it.
    bool repeat(Call call);

private:
    void readInto(std::size_t size, std::size_t parameter, PreparedCall& prepared);

    Replayer& m_replayer;
    // Not zeroed, since programs may claim far more room than a read takes.
    std::unique_ptr<std::uint8_t[]> m_memory;
    std::size_t m_room = 0;
};

} // namespace stillframe::gl
