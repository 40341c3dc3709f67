// Every debuggee that the server knows, oldest first. Any thread.
#pragma once

#include "server/debuggee/debuggee.h"

namespace stillframe::server::debuggee {

class ProcessTable {
public:
    using Debuggees = std::vector<std::shared_ptr<Debuggee>>;

    // Nobody can look at the table while `make` runs.
    void add(const std::function<std::shared_ptr<Debuggee>()>& make);
    // Closes their links, which lets the programs run on.
    void remove(const Debuggees& unwanted);

    Debuggees all();    // with the last few that ended without a capture
    Debuggees listed(); // without them
    bool anyAttached();

    // The newest with that PID and that API, either of which may be empty; null if there is none.
    std::shared_ptr<Debuggee> find(std::optional<os::ProcessId> pid, std::string_view api);

private:
    Guarded<Debuggees> m_debuggees;
};

} // namespace stillframe::server::debuggee
