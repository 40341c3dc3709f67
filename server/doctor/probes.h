// Tries drivers, each alone in a child process, and keeps broken ones away from a program. The
// main thread.
#pragma once

#include "server/doctor/drivers.h"
#include "server/runtime.h"

namespace stillframe::server::doctor {

// Quick goes as far as every program does: to the list of devices, and then out.
enum class Depth { Quick, Thorough };

struct Diagnosis {
    Driver driver;
    std::string library;
    std::vector<std::pair<std::string, std::string>> facts;
    std::string limit;   // why a sound driver is of no use here
    std::string problem; // follows the library's name; empty if it is sound
    std::string remedy;
    bool harmless = false; // the loader passes it over by itself
};

std::vector<Diagnosis> probe(Runtime& runtime, const std::vector<Driver>& drivers, Depth depth);

// Changes the environment only if an OpenCL driver is broken, and then says so.
void shieldFromBrokenDrivers(Runtime& runtime, launch::Environment& environment);

} // namespace stillframe::server::doctor
