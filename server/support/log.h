// The server's messages: on standard error, and the latest of them for /log.txt. Any thread.
#pragma once

#include <fmt/core.h>
#include <string>

namespace stillframe::server {

void logLine(std::string_view line);
std::string recentLog();

// A line for the user, marked as ours because the program writes to the same place.
template <class... Values>
void tell(fmt::format_string<Values...> format, Values&&... values) {
    logLine("stillframe: " + fmt::format(format, std::forward<Values>(values)...));
}

} // namespace stillframe::server
