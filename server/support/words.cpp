#include "server/support/words.h"

#include <algorithm>
#include <cctype>
#include <fmt/ranges.h>

namespace stillframe::server {

bool sameName(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> words(1);
    for (const char letter : text) {
        if (letter == separator)
            words.emplace_back();
        else
            words.back() += letter;
    }
    return words;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    return fmt::to_string(fmt::join(words, separator));
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace stillframe::server
