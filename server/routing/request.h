// All that a route's handler can reach. It lives on the thread of one connection, for one request.
#pragma once

#include "server/debuggee/process_table.h"
#include "server/routing/node.h"
#include "server/routing/url.h"

namespace stillframe::server::debuggee {
class Launcher;
}

namespace stillframe::server::routing {

// What is served, shared by all requests.
struct Site {
    Runtime& runtime;
    debuggee::ProcessTable& processes;
    Node serverRoutes;                      // at /
    Node processRoutes;                     // at /PID/
    std::map<std::string, Node> apiRoutes;  // at /PID/API/
    debuggee::Launcher* launcher = nullptr; // only with --allow-launch
    std::string identity; // tells a client that a server it had lost is still the same one
    std::atomic<bool> shutdownWanted = false;
};

// One command of a request's chain.
struct Call {
    std::vector<const Node*> path; // from the root to the command's node
    const Command* command = nullptr;
    std::optional<std::string> value;
};

class Request {
public:
    Request(Site& site, Caller& caller, std::shared_ptr<debuggee::Debuggee> target,
            const Call& call, const std::vector<Step>& arguments, std::string_view body,
            bool onlyLooks)
        : m_site(site), m_caller(caller), m_target(std::move(target)), m_call(call),
          m_arguments(arguments), m_body(body), m_onlyLooks(onlyLooks) {}

    Site& site() const { return m_site; }
    Caller& caller() const { return m_caller; }
    const Node& node() const { return *m_call.path.back(); }
    std::string nodeUrl() const; // "/FD/Pipeline"; empty for a root

    bool hasValue() const { return m_call.value.has_value(); }
    Value value() const { return {m_call.command->name, m_call.value.value_or("")}; }
    std::optional<Value> argument(std::string_view name) const;
    Value requiredArgument(std::string_view name) const;
    std::uint32_t requiredNumber(std::string_view name, std::uint32_t lowest = 0) const;
    // Each reads an argument that may be left out. A flag is then false.
    std::string text(std::string_view name, const std::string& otherwise = "") const;
    bool flag(std::string_view name) const;
    std::optional<std::uint32_t> number(std::string_view name, std::uint32_t lowest = 0,
                                        std::uint32_t highest = UINT32_MAX) const;
    // The position of its value among the words, in any letter case.
    std::optional<std::uint32_t> choice(std::string_view name,
                                        const std::vector<std::string>& words) const;
    std::string_view body() const { return m_body; }
    // Nobody will get the reply's body, and nothing may change.
    bool onlyLooks() const { return m_onlyLooks; }

    // The rest is for routes below /PID.
    debuggee::Debuggee& target() const { return *m_target; }
    Guarded<debuggee::Settings>& settings() const { return m_target->settings(); }
    bool reachable(const Node& node) const; // false for a layer that is not pushed

    // The open capture, the same one for as long as this command runs.
    using IfNone = debuggee::Debuggee::IfNone;
    replay::Capture& capture(IfNone ifNone = IfNone::Take);
    const std::shared_ptr<replay::Capture>& sharedCapture() const { return m_capture; }
    std::uint32_t drawCount() { return capture().drawCount(m_caller); }
    const std::vector<protocol::Event>& events() { return capture().events(m_caller); }
    // Puts a question to the capture's player.
    template <class T>
    typename T::Reply ask(const T& question) {
        return capture().ask(question, m_caller);
    }

private:
    Site& m_site;
    Caller& m_caller;
    std::shared_ptr<debuggee::Debuggee> m_target;
    const Call& m_call;
    const std::vector<Step>& m_arguments;
    std::string_view m_body;
    bool m_onlyLooks;
    std::shared_ptr<replay::Capture> m_capture;
};

bool isPushed(debuggee::Debuggee& target, const Node& layer);

} // namespace stillframe::server::routing
