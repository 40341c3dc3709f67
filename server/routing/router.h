// Finds the commands that a URL names, and runs them. Any thread.
#pragma once

#include "server/routing/request.h"

namespace stillframe::server::routing {

// A Caller that can be shown progress.
class Client : public Caller {
public:
    // From now on, at most that many reports a second are wanted; 0 for all.
    virtual void wantProgress(double perSecond) = 0;
};

// Runs the chain in order and returns the last reply. No command runs if any name is unknown.
// `body` is that of a POST.
Reply route(Site& site, std::string_view url, std::optional<std::string_view> body, Client& client);

} // namespace stillframe::server::routing
