// The frame of the program in which the server lists and tries an API's drivers
// (protocol/link/driver_check.h). The main thread.
#pragma once

#include "base/os/module.h"
#include "protocol/link/driver_check.h"

#include <filesystem>

namespace stillframe::check {

namespace keys = protocol::check;
using protocol::check::Driver;
using protocol::check::DriverList;
using protocol::check::Variable;

struct DriverCheck {
    DriverList (*list)();
    // Has the loader take this one alone. Unless it is thorough, it goes as far as every program
    // does: to the list of devices, and then out.
    void (*tryDriver)(const Driver& driver, bool thorough);
    // Only if the manifest says that the check shields programs.
    std::vector<Variable> (*keepOnly)(const std::vector<Driver>& drivers,
                                      const std::filesystem::path& folder) = nullptr;
};

// All of `main`.
int run(const DriverCheck& api, int count, char** arguments);

// Safe in a signal handler.
void report(std::string_view key, std::string_view text);
inline void enterStage(std::string_view name) {
    report(keys::stage, name);
}

// False, and reported, unless it loads and has the entry by which its loader knows a driver.
bool openDriver(const std::string& library, const char* entry);
// Null, and reported, if it is not installed.
os::Module openLoader(const char* name);

// A function of the module `loader`.
#define LOADED(name) os::exportOf<decltype(name)>(loader, #name) // NOLINT

} // namespace stillframe::check
