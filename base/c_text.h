// Values and users' text as C, which a compiler takes without a warning. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace stillframe::base {

// Just those bytes, in quotes.
std::string cString(std::string_view text);
// On one line, and closed.
std::string cComment(std::string_view text);
// Lower-case ASCII letters and digits, with one underscore for each run of anything else.
std::string cWords(std::string_view text);
// The shortest that reads back the same. They may need <math.h>.
std::string cNumber(float value);
std::string cNumber(double value);

} // namespace stillframe::base
