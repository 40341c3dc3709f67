#include "server/debuggee/process_table.h"

#include <algorithm>

namespace stillframe::server::debuggee {
namespace {

// Enough to explain a failure; a script can start any number of short-lived programs.
constexpr std::ptrdiff_t mostSpentDebuggees = 32;

bool spent(const std::shared_ptr<Debuggee>& debuggee) {
    const Debuggee::State state = debuggee->state();
    return !state.attached() && !state.capture &&
           !(debuggee->journal() && debuggee->journal()->stays());
}

} // namespace

void ProcessTable::add(const std::function<std::shared_ptr<Debuggee>()>& make) {
    const auto debuggees = m_debuggees.lock();
    debuggees->push_back(make());
    if (std::ranges::count_if(debuggees.value, spent) > mostSpentDebuggees)
        debuggees->erase(std::ranges::find_if(debuggees.value, spent));
}

void ProcessTable::remove(const Debuggees& unwanted) {
    std::erase_if(m_debuggees.lock().value,
                  [&](const auto& one) { return std::ranges::count(unwanted, one) > 0; });
}

ProcessTable::Debuggees ProcessTable::all() {
    return m_debuggees.lock().value;
}

ProcessTable::Debuggees ProcessTable::listed() {
    Debuggees debuggees = all();
    std::erase_if(debuggees, spent);
    return debuggees;
}

bool ProcessTable::anyAttached() {
    return std::ranges::any_of(all(), [](const auto& one) { return one->state().attached(); });
}

std::shared_ptr<Debuggee> ProcessTable::find(std::optional<os::ProcessId> pid,
                                             std::string_view api) {
    std::shared_ptr<Debuggee> newest;
    for (const auto& debuggee : pid ? all() : listed()) {
        if ((api.empty() || debuggee->api() == api) && (!pid || debuggee->facts().pid == *pid))
            newest = debuggee;
    }
    return newest;
}

} // namespace stillframe::server::debuggee
