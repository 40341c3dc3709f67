// What launching a Windows program takes. Any thread.
#pragma once

#include "server/launch/children.h"
#include "server/launch/wrappers.h"

namespace stillframe::server::launch {

// By the file's bytes, whatever it is called.
bool isWindowsProgram(const std::string& name, const std::filesystem::path& workingFolder);

// Those that can get into such a program; of them only `api`, unless that is empty.
std::vector<Wrapper> wrappersFor(std::vector<Wrapper> wrappers, bool windows,
                                 const std::string& api);

// Runs the same arguments under Wine, by way of a wrapper's launcher if one has any.
Spawn throughWine(const std::vector<Wrapper>& wrappers, Spawn spawn);

// Whether the process with this /proc/PID/stat is one that Wine starts for all the programs of a
// prefix, or the one that carries their links. These end by themselves, and must not be killed.
bool servesWine(std::string_view status);

} // namespace stillframe::server::launch
