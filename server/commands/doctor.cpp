// `doctor`: tries each driver that the loaders would load.
#include "base/text.h"
#include "server/commands/commands.h"
#include "server/doctor/probes.h"
#include "server/support/words.h"

#include <fmt/core.h>

namespace stillframe::server::commands {

int doctor(Runtime& runtime, const Options& /*options*/) {
    using namespace server::doctor;
    std::size_t broken = 0;
    const auto print = [](std::string_view label, std::string_view text) {
        fmt::print("  {:<12} {}\n", base::printableLine(label) + ':', base::printableLine(text));
    };
    for (const Installation& installation : {openClDrivers(), openGlDrivers()}) {
        if (installation.drivers.empty())
            fmt::print("{}: no driver is listed in {}. Install one to use it.\n\n",
                       installation.api, base::printableLine(installation.source));
        for (const Diagnosis& diagnosis : probe(runtime, installation.drivers, Depth::Thorough)) {
            fmt::print("{}: {}\n", installation.api, base::printableLine(diagnosis.driver.listing));
            print("Library", diagnosis.library);
            for (const auto& [label, text] : diagnosis.facts)
                print(label, text);
            print("State", diagnosis.problem.empty()
                               ? diagnosis.limit.empty() ? "works" : diagnosis.limit
                               : "BROKEN: " + diagnosis.library + ' ' + diagnosis.problem);
            if (!diagnosis.problem.empty())
                print("Remedy", diagnosis.remedy);
            broken += diagnosis.problem.empty() ? 0 : 1;
            fmt::print("\n");
        }
    }
    fmt::print("{}.\n", broken == 0 ? "No driver is at fault" : counted(broken, "broken driver"));
    return broken == 0 ? 0 : 1;
}

} // namespace stillframe::server::commands
