// What launching a Windows program takes. Any thread.
#pragma once

#include "base/os/children.h"
#include "server/launch/wrappers.h"

namespace stillframe::server::launch {

// By the file's bytes, whatever it is called.
bool isWindowsProgram(const std::string& name, const std::filesystem::path& workingFolder);

// Runs the same arguments under Wine, by way of a wrapper's launcher if one has any.
os::Spawn throughWine(const std::vector<Wrapper>& wrappers, os::Spawn spawn);

// Whether it is a script, on a machine that has Wine.
bool mayCallWine(const std::string& name, const std::filesystem::path& workingFolder);
// Makes its `wine` a wrapper's launcher, if one has any.
void standInForWine(const std::vector<Wrapper>& wrappers, os::Environment& environment);

} // namespace stillframe::server::launch
