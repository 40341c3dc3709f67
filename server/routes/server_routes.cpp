// The routes at / and at /PID/.
#include "base/text.h"
#include "server/routes/routes.h"
#include "server/support/log.h"

#include <algorithm>
#include <map>

namespace stillframe::server::routes {
namespace {

using debuggee::Debuggee;
using routing::textReply;

const char* stateName(Debuggee::Life life) {
    constexpr const char* names[] = {"running", "held", "ended", "file"};
    return names[static_cast<int>(life)];
}

Reply listProcesses(Request& request) {
    protocol::XmlDocument document("ProcessList");
    std::map<pid_t, Element> entries; // a process may use several APIs
    for (const auto& target : request.site().processes.listed()) {
        const os::ProcessFacts& facts = target->facts();
        const Debuggee::State state = target->state();
        const bool isFirst = !entries.contains(facts.pid);
        if (isFirst) {
            Element entry = document.root().add("Process");
            entry.add("Name", facts.name());
            entry.add("PID", facts.pid);
            entry.add("Path", facts.path);
            entry.add("Args", facts.arguments);
            entry.add("WDir", facts.folder);
            entry.add("State", stateName(state.life));
            if (state.capture)
                entry.add("CapturedFrame", state.capture->info().frame);
            entries.emplace(facts.pid, entry);
        }
        Element api = entries.at(facts.pid).add("API", target->api());
        api.attribute("attached", routing::booleanText(state.life != Debuggee::Life::Ended));
        // The entry's own elements describe its first API.
        if (!isFirst)
            api.attribute("state", stateName(state.life))
                .attribute("capturedFrame",
                           state.capture ? std::to_string(state.capture->info().frame) : "");
        for (const launch::Wrapper& part : request.site().runtime.wrappers) {
            if (std::ranges::count(part.partOf, target->api()) > 0)
                entries.at(facts.pid)
                    .add("API", part.api)
                    .attribute("attached",
                               routing::booleanText(state.life != Debuggee::Life::Ended))
                    .attribute("partOf", target->api());
        }
    }
    return routing::xmlReply(document);
}

Reply listWrappers(Request& request) {
    protocol::XmlDocument document("PerfStudio");
    Element list = document.root().add("WrapperList");
    for (const launch::Wrapper& wrapper : request.site().runtime.wrappers) {
        Element entry = list.add("wrapper");
        entry.add("name", wrapper.name);
        entry.add("API", wrapper.api);
        entry.add("Description", wrapper.description);
    }
    return routing::xmlReply(document);
}

Reply programOutput(Request& request) {
    auto& output = request.site().runtime.programOutput;
    if (!output)
        throw Error(Fault::WrongState, "this server does not keep a program's output. Start one "
                                       "with: stillframe run --serve-output -- PROGRAM");
    return textReply(base::printable(output->recent()));
}

Reply shutDown(Request& request) {
    request.site().shutdownWanted = true;
    return textReply("OK");
}

Reply killProcess(Request& request) {
    Debuggee& target = request.target();
    // Once the link is gone, and always for a file, the number may be some other process's.
    if (!target.state().attached())
        throw Error(Fault::WrongState, "{} is not running. To end the server, send /Shutdown.",
                    target.title());
    if (::kill(target.facts().pid, SIGKILL) != 0)
        throw Error(Fault::Failed, "cannot kill {}: {}.", target.title(), describeErrno());
    return textReply("OK");
}

} // namespace

Node serverRoutes() {
    Node root = routing::makeRoot("the server's root");
    root.command("index.html", "This page", indexPage);
    root.command("Process.xml", "The processes that use an API", listProcesses);
    root.command("Wrappers.xml", "The APIs that can be debugged", listWrappers);
    root.command("version", "The version of Stillframe",
                 [](Request&) { return textReply("Stillframe " STILLFRAME_VERSION); });
    root.command("log.txt", "The server's latest messages",
                 [](Request&) { return textReply(recentLog()); });
    root.command("output.txt", "The latest of what the program has printed", programOutput);
    root.command("Shutdown", "Ends the server and the program", shutDown).acting();
    addLaunching(root);
    return root;
}

Node processRoutes() {
    Node root = routing::makeRoot("a process");
    root.command("Kill", "Ends the process at once", killProcess).acting();
    return root;
}

} // namespace stillframe::server::routes
