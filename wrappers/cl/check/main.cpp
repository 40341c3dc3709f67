// OpenCL's driver check. It finds the drivers by the loaders' rules.
#include "base/os/environment.h"
#include "wrappers/check/listings.h"
#include "wrappers/cl/check/devices.h"

#include <fstream>

namespace stillframe::check {
namespace {

namespace fs = std::filesystem;

constexpr const char* vendorsVariable = "OCL_ICD_VENDORS";
// Only Khronos's loader reads this list of further libraries.
constexpr const char* filenamesVariable = "OCL_ICD_FILENAMES";

// The loader takes the first line as it is, with any space or CR.
Driver listedDriver(const fs::path& file) {
    std::string library;
    if (std::error_code missing; fs::is_regular_file(file, missing))
        std::getline(std::ifstream(file), library);
    return {file, true, library};
}

DriverList listOpenCl() {
    const fs::path usual = os::variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const std::string chosen = os::variable(vendorsVariable, usual);
    DriverList found{chosen};
    std::error_code missing;
    if (chosen == usual || fs::is_directory(chosen, missing)) {
        for (const fs::path& file : filesIn(chosen, ".icd"))
            found.drivers.push_back(listedDriver(file));
    } else if (chosen.ends_with(".icd")) {
        const bool inUsual = chosen.find('/') == chosen.npos && fs::exists(usual / chosen, missing);
        found.drivers.push_back(
            listedDriver(fs::absolute(inUsual ? usual / chosen : fs::path(chosen))));
    } else {
        found.drivers.push_back({vendorsVariable, false, chosen});
    }
    for (const std::string& library : itemsOf(os::variable(filenamesVariable)))
        found.drivers.push_back({filenamesVariable, false, library});
    return found;
}

void tryOpenCl(const Driver& driver, bool thorough) {
    os::removeVariable(filenamesVariable);
    os::removeVariable("OPENCL_LAYERS");
    os::setVariable(vendorsVariable, driver.listedInFile ? driver.listing : driver.library);
    tryDevices(driver.library, thorough);
}

std::vector<Variable> keepOnly(const std::vector<Driver>& drivers, const fs::path& folder) {
    fs::create_directory(folder);
    std::string further;
    for (const Driver& driver : drivers) {
        const std::string name =
            driver.listedInFile ? fs::path(driver.listing).filename() : "chosen.icd";
        if (driver.listing == filenamesVariable)
            further += (further.empty() ? "" : ":") + driver.library;
        else if (!(std::ofstream(folder / name) << driver.library << '\n' << std::flush))
            throw std::runtime_error("cannot write in " + folder.string() +
                                     ". Set TMPDIR to a folder with room.");
    }
    // Some loaders add no slash.
    return {{vendorsVariable, folder.string() + '/'}, {filenamesVariable, further}};
}

} // namespace
} // namespace stillframe::check

int main(int count, char** arguments) {
    using namespace stillframe::check;
    return run({listOpenCl, tryOpenCl, keepOnly}, count, arguments);
}
