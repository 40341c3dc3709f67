// Makes a program's text, which may be any bytes, fit for an output. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace stillframe::base {

// Valid UTF-8 that XML allows. Other bytes, and controls but for tabs and line ends, become \xNN.
std::string printable(std::string_view text);

// The same, with tabs and line ends as \xNN too: for logs, headers and line-based files.
std::string printableLine(std::string_view text);

// In quotes.
std::string jsonString(std::string_view text);

// In quotes if need be, and never something that a spreadsheet would run as a formula.
std::string csvCell(std::string_view text);

// Of ASCII letters only, whatever the locale.
std::string lowerCase(std::string text);

} // namespace stillframe::base
