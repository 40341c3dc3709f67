// What every command needs and all its threads share. The main thread makes it first, before any
// other thread exists, and destroys it last.
#pragma once

#include "base/os/children.h"
#include "server/launch/private_folder.h"
#include "server/launch/program_output.h"
#include "server/launch/wrappers.h"
#include "server/support/timeouts.h"

namespace stillframe::server {

struct Runtime {
    Timeouts timeouts;
    bool confinesPlayers = true;
    std::vector<launch::Wrapper> wrappers = launch::installedWrappers();
    os::Signals signals;
    Janitor janitor;
    PrivateFolder folder{temporaryRoot(), janitor};
    os::Children children{signals};
    std::optional<launch::ProgramOutput> programOutput; // only with --serve-output
    std::string device; // for the players; empty for the one that a capture was made on
};

} // namespace stillframe::server
