// A player that one thread has to itself, and that is not started again after a crash.
#pragma once

#include "protocol/link/report_messages.h"
#include "server/replay/player_process.h"
#include "server/support/caller.h"

namespace stillframe::server::reports {

class OwnPlayer {
public:
    OwnPlayer(Runtime& runtime, const std::filesystem::path& capture, const std::string& api,
              Caller& caller);

    // Throws replay::PlayerLoss for a crash or a hang.
    template <class T>
    typename T::Reply ask(const T& request) {
        return protocol::decode<typename T::Reply>(
            exchange({T::type, 0, protocol::encode(request)}));
    }
    // All that the last request has left.
    void takeParcels(const std::function<void(protocol::Parcel&)>& take);

private:
    protocol::Bytes exchange(const protocol::Message& request);

    replay::PlayerProcess m_process;
    Caller& m_caller;
};

} // namespace stillframe::server::reports
