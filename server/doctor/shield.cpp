// A loader loads every driver before any layer, so one that is broken must be left off its list.
#include "server/doctor/check_process.h"
#include "server/doctor/driver_check.h"
#include "server/support/log.h"

namespace stillframe::server::doctor {

void shieldFromBrokenDrivers(Runtime& runtime, const launch::Wrapper& wrapper,
                             os::Environment& environment) {
    const std::vector<Diagnosis> diagnoses = checkDrivers(runtime, wrapper, Depth::Quick).drivers;
    std::vector<std::string> kept;
    for (std::size_t position = 0; position < diagnoses.size(); ++position) {
        const Diagnosis& diagnosis = diagnoses[position];
        // One that we cannot load stays listed: the program may bring a library path of its own.
        if (diagnosis.problem.empty() || diagnosis.harmless)
            kept.push_back(std::to_string(position));
        if (!diagnosis.problem.empty())
            tell("the {} driver {} {}. The program runs without it{}. `stillframe doctor` has the "
                 "remedy.",
                 wrapper.api, diagnosis.library, diagnosis.problem,
                 diagnosis.harmless ? "" : "; --all-drivers turns that off");
    }
    if (kept.size() == diagnoses.size())
        return;
    kept.insert(kept.begin(), {"keep", runtime.folder.newPath("drivers").string()});
    for (const auto& [name, value] : protocol::decode<std::vector<protocol::check::Variable>>(
             CheckProcess(runtime, wrapper, kept).reply())) {
        if (value.empty())
            environment.remove(name);
        else
            environment.set(name, value);
    }
}

} // namespace stillframe::server::doctor
