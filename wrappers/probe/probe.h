// What the probe's routines share (protocol/link/probe_report.h). The main thread.
#pragma once

#include "protocol/link/probe_report.h"

#include <dlfcn.h>
#include <string>

namespace stillframe::probe {

namespace keys = protocol::probe;

// Safe in a signal handler.
void report(std::string_view key, std::string_view text);
inline void enterStage(std::string_view name) {
    report(keys::stage, name);
}

// Null, and reported, unless it loads and has the entry by which its loader knows a driver.
void* openDriver(const std::string& library, const char* entry);
// Null, and reported, if it is not installed.
void* openLoader(const char* name);

// A function of the library whose handle is in `loader`.
#define LOADED(name) reinterpret_cast<decltype(&name)>(dlsym(loader, #name)) // NOLINT

void probeOpenCl(const std::string& library, bool thorough);
void probeEgl(const std::string& library);
void probeGlx(const std::string& library);

} // namespace stillframe::probe
