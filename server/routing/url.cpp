#include "server/routing/url.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <boost/url/pct_string_view.hpp>

namespace stillframe::server::routing {
namespace {

std::string decoded(std::string_view text) {
    const auto valid = boost::urls::make_pct_string_view(text);
    if (!valid)
        throw Error(Fault::BadValue, "'{}' has a faulty escape. Write a percent sign as %25.",
                    text);
    return valid->decode();
}

} // namespace

std::vector<Step> parseSteps(std::string_view url) {
    std::vector<Step> steps;
    bool inQuery = false;
    const auto takeUpTo = [&](std::string_view separators) {
        const std::string_view taken = url.substr(0, url.find_first_of(separators));
        url.remove_prefix(taken.size());
        return decoded(taken);
    };
    while (!url.empty()) {
        Step step{std::string(trimmed(takeUpTo("/?&=")))};
        if (url.starts_with('=')) {
            url.remove_prefix(1);
            step.value = takeUpTo(inQuery ? "?&" : "/?&"); // a value in the query may be a path
        }
        if (!step.name.empty() || step.value)
            steps.push_back(std::move(step));
        inQuery = inQuery || url.starts_with('?');
        url.remove_prefix(url.empty() ? 0 : 1);
    }
    return steps;
}

} // namespace stillframe::server::routing
