#include "server/support/log.h"

#include "base/text.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace stillframe::server {
namespace {

constexpr std::size_t keptLines = 2000;

struct Log {
    Log() {
        console->set_pattern("%v");
        recent->set_pattern("%T.%e %v");
    }

    spdlog::sink_ptr console = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> recent =
        std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(keptLines);
    spdlog::logger logger{"stillframe", {recent, console}};
};

Log& theLog() {
    static Log log;
    return log;
}

} // namespace

void logLine(std::string_view line) {
    theLog().logger.log(spdlog::level::info, base::printableLine(line));
}

std::string recentLog() {
    std::string text;
    for (const std::string& line : theLog().recent->last_formatted())
        text += line;
    return text;
}

} // namespace stillframe::server
