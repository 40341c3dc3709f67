// LOG: one frame's calls, without holding the program.
#include "protocol/forms/text_forms.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

using routing::textReply;

protocol::Trace trace(Request& request) {
    return request.target().trace(request.caller());
}

} // namespace

void addLogger(Node& api) {
    Node& log = api.layer("LOG", "Logger", "Logger");
    log.command("Log.txt", "One frame's calls, with their arguments",
                [](Request& request) { return textReply(callLog(trace(request))); });
    log.command("TimingLog.txt", "When each call of one frame started and ended",
                [](Request& request) { return textReply(timingLog(trace(request))); });
    log.command("Log.json", "Both, in the Chrome trace format",
                [](Request& request) {
                    const std::uint32_t pid = request.target().facts().pid;
                    return textReply(chromeTrace(trace(request), pid), "application/json");
                })
        .withTag("LogJSON");
}

} // namespace stillframe::server::routes
