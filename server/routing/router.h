// Finds the commands that a URL names, and runs them. Any thread.
#pragma once

#include "server/routing/request.h"
#include "server/support/error.h"

namespace stillframe::server::routing {

// A Caller that can be shown progress.
class Client : public Caller {
public:
    // From now on, at most that many reports a second are wanted; 0 for all.
    virtual void wantProgress(double perSecond) = 0;
    // True for HEAD, which must change nothing.
    virtual bool onlyLooks() const { return false; }
};

class MethodError : public Error {
public:
    MethodError(const char* allowed, const std::string& message)
        : Error(Fault::WrongMethod, "{}", message), m_allowed(allowed) {}

    const char* allowed() const { return m_allowed; } // the methods that the route takes

private:
    const char* m_allowed;
};

// Runs the chain in order and returns the last reply. No command runs if any name is unknown.
// `body` is that of a POST.
Reply route(Site& site, std::string_view url, std::optional<std::string_view> body, Client& client);

} // namespace stillframe::server::routing
