// A player's crash or hang, with the facts of which its message is made. Plain values.
#pragma once

#include "server/support/error.h"

namespace stillframe::server::replay {

class PlayerLoss : public Error {
public:
    struct Facts {
        std::string ending; // such as "died of SIGSEGV"
        std::string call;   // or the activity
        std::uint32_t draw = 0;
    };

    PlayerLoss(const std::string& message, Facts known)
        : Error(Fault::PlayerLost, "{}", message), facts(std::move(known)) {}

    Facts facts;
};

} // namespace stillframe::server::replay
