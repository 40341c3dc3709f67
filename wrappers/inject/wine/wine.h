// Finds Wine and our Windows programs, and runs one in the other. Any thread.
#pragma once

#include <filesystem>
#include <vector>

namespace stillframe::inject {

std::filesystem::path winePrefix();

// $WINE, or else `wine` in PATH. Throws, with the remedy, if there is none.
std::filesystem::path findWine();

// Whether WINEPREFIX was made for 32-bit programs alone.
bool prefixIs32Bit();

// One of our Windows programs. Throws if it is missing.
std::filesystem::path windowsProgram(const std::string& name);

// Turns this process into the command. Throws if it cannot.
[[noreturn]] void execute(const std::vector<std::string>& command);

} // namespace stillframe::inject
