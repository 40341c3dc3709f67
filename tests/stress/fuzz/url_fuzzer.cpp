// Each input is a URL, put to the real routes of a server that has no process.
#include "server/http/addresses.h"
#include "server/http/file_part.h"
#include "server/launch/command_words.h"
#include "server/opencl/opencl.h"
#include "server/routes/routes.h"
#include "server/routing/router.h"

namespace stillframe::server {
namespace {

struct ImpatientClient : routing::Client {
    void checkPresent() override { throw Error(Fault::Interrupted, "the client has left"); }
    void wantProgress(double /*perSecond*/) override {}
};

// Anything but a refusal that the user can read is a finding.
void attempt(const auto& action) try { action(); } catch (const Error&) {
}

void readInEveryWay(const Value& value) {
    attempt([&] { value.boolean(); });
    attempt([&] { value.number(-1e9, 1e9); });
    attempt([&] { value.integer(); });
    attempt([&] { value.list(); });
    attempt([&] { launch::commandWords(value); });
    http::splitAuthority(value.text());
    http::partOf(STDERR_FILENO, {.range = value.text()});
}

void request(std::string_view url) {
    static Runtime runtime{
        {}, true, {{"GL", "OpenGL"}, {.name = "CL", .api = "OpenCL", .runsKernels = true}}};
    static debuggee::ProcessTable processes;
    static routing::Site site{runtime, processes, routes::serverRoutes(), routes::processRoutes(),
                              routes::apiRoutes(runtime.wrappers, routes::kernelRoutes)};
    ImpatientClient client;
    attempt([&] { route(site, url, std::nullopt, client); });
    attempt([&] {
        for (const routing::Step& step : routing::parseSteps(url))
            readInEveryWay({step.name, step.value.value_or("")});
    });
}

} // namespace
} // namespace stillframe::server

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    stillframe::server::request({reinterpret_cast<const char*>(data), size});
    return 0;
}
