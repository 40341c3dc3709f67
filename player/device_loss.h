// The driver has given up on the frame's work, and the player lives.
#pragma once

#include "player/recording.h"

namespace stillframe::player {

class DeviceLoss : public std::runtime_error {
public:
    DeviceLoss(const std::string& message, DrawId culprit)
        : std::runtime_error(message), draw(culprit) {}

    const DrawId draw; // 0 if it is not known
};

} // namespace stillframe::player
