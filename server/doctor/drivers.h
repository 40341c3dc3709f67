// Finds the drivers that the loaders would load, by the loaders' own rules. Plain values.
#pragma once

#include <string>
#include <vector>

namespace stillframe::server::doctor {

struct Driver {
    std::string probe;   // which of the probe's routines tries it
    std::string listing; // the file or the variable that names it
    bool listedInFile = false;
    std::string library;  // as named there; empty if only the loader knows
    std::string variable; // set to `value`, it makes the loader take this driver alone
    std::string value;
};

struct Installation {
    std::string api;
    std::string source; // where the drivers are listed
    std::vector<Driver> drivers;
};

constexpr const char* vendorsVariable = "OCL_ICD_VENDORS";
// Only Khronos's loader reads this list of further libraries.
constexpr const char* filenamesVariable = "OCL_ICD_FILENAMES";

Installation openClDrivers();
Installation openGlDrivers();

} // namespace stillframe::server::doctor
