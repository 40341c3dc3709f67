// Breaks C into lines, and finds its words. Any thread.
#pragma once

#include <set>
#include <string>

namespace stillframe::player {

// Indented, and ended. It is broken after the commas of its brackets, where it is too long.
std::string laidOut(std::string_view statement, std::size_t indent);

using Identifiers = std::set<std::string, std::less<>>;
// Those outside strings and comments.
void addIdentifiers(std::string_view code, Identifiers& into);

} // namespace stillframe::player
