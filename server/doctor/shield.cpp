// The loader loads every driver before any layer, so one that is broken must be left off its list.
#include "server/doctor/probes.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "server/support/words.h"

#include <fstream>

namespace stillframe::server::doctor {

void shieldFromBrokenDrivers(Runtime& runtime, launch::Environment& environment) {
    namespace fs = std::filesystem;
    std::vector<Driver> kept;
    const std::vector<Diagnosis> diagnoses = probe(runtime, openClDrivers().drivers, Depth::Quick);
    for (const Diagnosis& diagnosis : diagnoses) {
        // One that we cannot load stays listed: the program may bring a library path of its own.
        if (diagnosis.problem.empty() || diagnosis.harmless)
            kept.push_back(diagnosis.driver);
        if (!diagnosis.problem.empty())
            tell("the OpenCL driver {} {}. The program runs without it{}. `stillframe doctor` has "
                 "the remedy.",
                 diagnosis.library, diagnosis.problem,
                 diagnosis.harmless ? "" : "; --all-drivers turns that off");
    }
    if (kept.size() == diagnoses.size())
        return;
    const fs::path folder = runtime.folder.newPath("vendors");
    fs::create_directory(folder);
    std::vector<std::string> further;
    for (const Driver& driver : kept) {
        const std::string name =
            driver.listedInFile ? fs::path(driver.listing).filename() : "chosen.icd";
        if (driver.listing == filenamesVariable)
            further.push_back(driver.library);
        else if (!(std::ofstream(folder / name)
                   << driver.library << std::endl)) // NOLINT(performance-avoid-endl)
            throw Error(Fault::Failed, "cannot write in {}. Set TMPDIR to a folder with room.",
                        folder.string());
    }
    environment.set(vendorsVariable, folder.string() + '/'); // some loaders add no slash
    environment.remove(filenamesVariable);
    if (!further.empty())
        environment.set(filenamesVariable, join(further, ":"));
}

} // namespace stillframe::server::doctor
