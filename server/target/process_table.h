// Every target that the server knows, oldest first. Any thread.
#pragma once

#include "server/target/target.h"

namespace stillframe::server::target {

class ProcessTable {
public:
    using Targets = std::vector<std::shared_ptr<Target>>;

    // Nobody can look at the table while `make` runs.
    void add(const std::function<std::shared_ptr<Target>()>& make);
    // Closes their links, which lets the programs run on.
    void remove(const Targets& unwanted);

    Targets all();    // with the last few that ended without a capture
    Targets listed(); // without them
    bool anyAttached();

    // The newest with that PID and that API, either of which may be empty; null if there is none.
    std::shared_ptr<Target> find(std::optional<pid_t> pid, std::string_view api);

private:
    Guarded<Targets> m_targets;
};

} // namespace stillframe::server::target
