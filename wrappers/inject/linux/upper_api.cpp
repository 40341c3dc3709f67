#include "wrappers/inject/linux/upper_api.h"

#include "protocol/link/target_messages.h"
#include "wrappers/inject/linux/loaded_objects.h"

#include <fstream>

namespace stillframe::inject {

bool servesDirect3d() {
    if (std::getenv(protocol::yieldVariable) == nullptr)
        return false;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
        for (const char* library : {"/d3d9.dll", "/d3d10core.dll", "/d3d11.dll", "/d3d12.dll"})
            if (line.find(library) != std::string::npos)
                return true;
    return false;
}

bool isPreloaded(const char* stem) {
    bool found = false;
    forEachObject([&](const dl_phdr_info& object) {
        const std::string_view path = object.dlpi_name;
        found = path.substr(path.rfind('/') + 1).starts_with(stem);
        return !found;
    });
    return found;
}

} // namespace stillframe::inject
