// Tells Wine from Windows. Any thread.
#pragma once

#include "base/os/module.h"

namespace stillframe::d3d {

// Empty on Windows itself.
inline std::string wineVersion() {
    const auto version = os::exportOf<const char*()>(os::loadedModule("ntdll"), "wine_get_version");
    return version != nullptr ? version() : "";
}

} // namespace stillframe::d3d
