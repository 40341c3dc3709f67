// A bearer token, as people save or paste it. Any thread.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

namespace stillframe::base {

constexpr std::size_t longestToken = 4096;
constexpr const char* tokenRule =
    "A token is one word of at most 4,096 ASCII letters, digits and marks, saved as plain text.";

// Without a byte order mark, and spaces and line ends around it. Empty if no header can hold it.
inline std::optional<std::string> tokenIn(std::string_view text) {
    if (const std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark))
        text.remove_prefix(mark.size());
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    const auto visible = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (text.empty() || text.size() > longestToken || !std::ranges::all_of(text, visible))
        return std::nullopt;
    return std::string(text);
}

} // namespace stillframe::base
