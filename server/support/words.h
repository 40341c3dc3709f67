// Small operations on names and lists of words. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::server {

// Letter case does not count.
bool sameName(std::string_view a, std::string_view b);

std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

// "1 frame", "2 frames"
std::string counted(std::uint64_t count, std::string_view noun);

} // namespace stillframe::server
