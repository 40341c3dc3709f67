// What launching a Windows program takes. Any thread.
#pragma once

#include "server/launch/wrappers.h"

namespace stillframe::server::launch {

bool isWindowsProgram(std::string_view name);

// Those that can get into that program.
std::vector<Wrapper> wrappersFor(std::vector<Wrapper> wrappers, std::string_view program);

// The command line that runs `words` under Wine, hooked. Throws if there is no such file.
std::vector<std::string> throughWine(const std::vector<Wrapper>& wrappers,
                                     std::vector<std::string> words,
                                     const std::filesystem::path& workingFolder);

// Whether the process with this /proc/PID/stat is one that Wine starts for all the programs of a
// prefix, or the one that carries their links. These end by themselves, and must not be killed.
bool servesWine(std::string_view status);

} // namespace stillframe::server::launch
