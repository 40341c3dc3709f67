// Text as Windows takes and gives it. Any thread.
#pragma once

#include <string>
#include <string_view>

namespace stillframe::os {

std::string narrow(std::wstring_view wide); // to UTF-8
std::wstring widen(std::string_view text);

// Of a command line.
std::wstring afterFirstWord(const wchar_t* line);

// A line on standard error.
void tell(const std::string& message);

} // namespace stillframe::os
