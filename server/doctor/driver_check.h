// Has an API's driver check (protocol/link/driver_check.h) list its drivers, and try each alone in
// a child process. Any thread.
#pragma once

#include "protocol/link/driver_check.h"
#include "server/runtime.h"

namespace stillframe::server::doctor {

// Quick goes as far as every program does: to the list of devices, and then out.
enum class Depth { Quick, Thorough };

struct Diagnosis {
    protocol::check::Driver driver;
    std::string library;
    std::vector<std::pair<std::string, std::string>> facts;
    std::string limit;   // why a sound driver is of no use here
    std::string problem; // follows the library's name; empty if it is sound
    std::string remedy;
    bool harmless = false; // the loader passes it over by itself
};

struct Diagnoses {
    std::string source;             // where the drivers are listed
    std::vector<Diagnosis> drivers; // in that order
};

// The wrapper has a driver check.
Diagnoses checkDrivers(Runtime& runtime, const launch::Wrapper& wrapper, Depth depth);

// Changes the environment only if a driver is broken, and then says so.
void shieldFromBrokenDrivers(Runtime& runtime, const launch::Wrapper& wrapper,
                             os::Environment& environment);

} // namespace stillframe::server::doctor
