#include "player/device_choice.h"

#include "base/text.h"
#include "player/player_loop.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

namespace stillframe::player {
namespace {

// Those of "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)" end with
// navi21: the rest changes with an update.
std::set<std::string> tellingWords(const std::string& name) {
    static const std::set<std::string> commonplace{
        "aco", "bits", "dri", "drm", "graphics", "llvm", "mesa", "pcie", "r", "sse2", "tm"};
    const std::string text = base::lowerCase(name);
    std::set<std::string> words;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of(" ,()/", begin), text.size());
        std::string word = text.substr(begin, end - begin);
        if (!word.empty() && word.find('.') == std::string::npos && !commonplace.contains(word))
            words.insert(std::move(word));
    }
    return words;
}

// From 0 to 1 by the words that they share, and more for the very same name.
double likeness(const std::string& one, const std::string& other) {
    if (one == other)
        return 2;
    std::set<std::string> all = tellingWords(one);
    std::set<std::string> shared = tellingWords(other);
    all.merge(shared); // which leaves behind those that both have
    return all.empty() ? 0 : double(shared.size()) / double(all.size());
}

} // namespace

std::optional<std::string> deviceAskedFor() {
    const char* text = std::getenv(protocol::deviceVariable);
    return text != nullptr && *text != '\0' ? std::optional<std::string>(text) : std::nullopt;
}

std::size_t findDevice(const std::vector<std::string>& offered, const std::string& text) {
    std::map<std::string, std::size_t> matches;
    for (std::size_t at = 0; at < offered.size(); ++at) {
        if (base::lowerCase(offered[at]) == base::lowerCase(text))
            return at;
        if (base::lowerCase(offered[at]).find(base::lowerCase(text)) != std::string::npos)
            matches.try_emplace(offered[at], at);
    }
    if (matches.size() == 1)
        return matches.begin()->second;
    std::string message = matches.empty() ? "no device here has" : "several devices here have";
    message += " \"" + text + "\" in the name. Give --device a part of just one of these:";
    for (const std::string& name : std::set(offered.begin(), offered.end()))
        message += " \"" + name + '"';
    throw BadRequest(message + '.');
}

std::size_t nearestDevice(const std::vector<std::string>& offered, const std::string& captured) {
    return std::ranges::max_element(
               offered, {}, [&](const std::string& name) { return likeness(name, captured); }) -
           offered.begin();
}

} // namespace stillframe::player
