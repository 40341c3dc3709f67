#include "server/debuggee/process_table.h"

#include <algorithm>

namespace stillframe::server::debuggee {
namespace {

// Enough to explain a failure; a script can start any number of short-lived programs.
constexpr std::ptrdiff_t mostSpentTargets = 32;

bool spent(const std::shared_ptr<Debuggee>& target) {
    const Debuggee::State state = target->state();
    return !state.attached() && !state.capture &&
           !(target->journal() && target->journal()->stays());
}

} // namespace

void ProcessTable::add(const std::function<std::shared_ptr<Debuggee>()>& make) {
    const auto targets = m_targets.lock();
    targets->push_back(make());
    if (std::ranges::count_if(targets.value, spent) > mostSpentTargets)
        targets->erase(std::ranges::find_if(targets.value, spent));
}

void ProcessTable::remove(const Debuggees& unwanted) {
    std::erase_if(m_targets.lock().value,
                  [&](const auto& one) { return std::ranges::count(unwanted, one) > 0; });
}

ProcessTable::Debuggees ProcessTable::all() {
    return m_targets.lock().value;
}

ProcessTable::Debuggees ProcessTable::listed() {
    Debuggees targets = all();
    std::erase_if(targets, spent);
    return targets;
}

bool ProcessTable::anyAttached() {
    return std::ranges::any_of(all(), [](const auto& one) { return one->state().attached(); });
}

std::shared_ptr<Debuggee> ProcessTable::find(std::optional<pid_t> pid, std::string_view api) {
    std::shared_ptr<Debuggee> newest;
    for (const auto& target : pid ? all() : listed()) {
        if ((api.empty() || target->api() == api) && (!pid || target->facts().pid == *pid))
            newest = target;
    }
    return newest;
}

} // namespace stillframe::server::debuggee
