// PerfStudio's URL grammar (docs/protocol.md): a request is a series of steps. Any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stillframe::server::routing {

struct Step {
    std::string name;
    std::optional<std::string> value; // percent-decoded, like the name
    bool operator==(const Step&) const = default;
};

// Throws a BadValue error for a faulty percent escape.
std::vector<Step> parseSteps(std::string_view url);

} // namespace stillframe::server::routing
