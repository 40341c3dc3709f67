// `doctor`: tries each driver that the loaders would load.
#include "base/text.h"
#include "server/commands/commands.h"
#include "server/doctor/driver_check.h"
#include "server/support/words.h"

#include <fmt/core.h>

namespace stillframe::server::commands {
namespace {

void printDiagnosis(const std::string& api, const server::doctor::Diagnosis& diagnosis) {
    const auto print = [](std::string_view label, std::string_view text) {
        fmt::print("  {:<12} {}\n", base::printableLine(label) + ':', base::printableLine(text));
    };
    fmt::print("{}: {}\n", api, base::printableLine(diagnosis.driver.listing));
    print("Library", diagnosis.library);
    for (const auto& [label, text] : diagnosis.facts)
        print(label, text);
    if (diagnosis.problem.empty()) {
        print("State", diagnosis.limit.empty() ? "works" : diagnosis.limit);
    } else {
        print("State", "BROKEN: " + diagnosis.library + ' ' + diagnosis.problem);
        print("Remedy", diagnosis.remedy);
    }
    fmt::print("\n");
}

} // namespace

int doctor(Runtime& runtime, const Options& /*options*/) {
    using namespace server::doctor;
    std::size_t broken = 0;
    for (const launch::Wrapper& wrapper : runtime.wrappers) {
        if (wrapper.driverCheck.empty())
            continue;
        const auto [source, drivers] = checkDrivers(runtime, wrapper, Depth::Thorough);
        if (drivers.empty())
            fmt::print("{}: no driver is listed in {}. Install one to use it.\n\n", wrapper.api,
                       base::printableLine(source));
        for (const Diagnosis& diagnosis : drivers) {
            printDiagnosis(wrapper.api, diagnosis);
            broken += diagnosis.problem.empty() ? 0 : 1;
        }
    }
    fmt::print("{}.\n", broken == 0 ? "No driver is at fault" : counted(broken, "broken driver"));
    return broken == 0 ? 0 : 1;
}

} // namespace stillframe::server::commands
