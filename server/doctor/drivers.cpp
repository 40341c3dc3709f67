#include "server/doctor/drivers.h"

#include "server/support/words.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace stillframe::server::doctor {
namespace {

namespace fs = std::filesystem;

std::string variableOr(const char* name, const std::string& otherwise) {
    const char* value = std::getenv(name);
    return value && *value ? value : otherwise;
}

std::vector<std::string> itemsOf(const std::string& list) {
    std::vector<std::string> items = split(list, ':');
    std::erase(items, "");
    return items;
}

std::vector<fs::path> filesIn(const fs::path& folder, std::string_view ending) {
    std::vector<fs::path> files;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().filename().string().ends_with(ending))
            files.push_back(fs::absolute(entry.path()));
    }
    std::ranges::sort(files);
    return files;
}

// The loader takes the first line as it is, with any space or CR.
Driver listedDriver(const fs::path& file) {
    std::string library;
    if (std::error_code missing; fs::is_regular_file(file, missing))
        std::getline(std::ifstream(file), library);
    return {"opencl", file, true, library, vendorsVariable, file};
}

Driver eglDriver(const fs::path& file) {
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    const std::vector<std::string> pieces = split(content.str(), '"');
    const auto key = std::ranges::find(pieces, "library_path");
    std::string library = pieces.end() - key > 2 ? key[2] : "";
    if (library.find('/') != library.npos)
        library = file.parent_path() / library;
    return {"egl", file, true, library, "__EGL_VENDOR_LIBRARY_FILENAMES", file};
}

} // namespace

Installation openClDrivers() {
    const fs::path usual = variableOr("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const std::string chosen = variableOr(vendorsVariable, usual);
    Installation found{"OpenCL", chosen};
    std::error_code missing;
    if (chosen == usual || fs::is_directory(chosen, missing)) {
        for (const fs::path& file : filesIn(chosen, ".icd"))
            found.drivers.push_back(listedDriver(file));
    } else if (chosen.ends_with(".icd")) {
        const bool inUsual = chosen.find('/') == chosen.npos && fs::exists(usual / chosen, missing);
        found.drivers.push_back(
            listedDriver(fs::absolute(inUsual ? usual / chosen : fs::path(chosen))));
    } else {
        found.drivers.push_back(
            {"opencl", vendorsVariable, false, chosen, vendorsVariable, chosen});
    }
    for (const std::string& library : itemsOf(variableOr(filenamesVariable, "")))
        found.drivers.push_back(
            {"opencl", filenamesVariable, false, library, vendorsVariable, library});
    return found;
}

Installation openGlDrivers() {
    const std::string folders = variableOr("__EGL_VENDOR_LIBRARY_DIRS",
                                           "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d");
    Installation found{"OpenGL", variableOr("__EGL_VENDOR_LIBRARY_FILENAMES", folders)};
    for (const std::string& place : itemsOf(found.source)) {
        for (const fs::path& file :
             found.source == folders ? filesIn(place, ".json") : std::vector{fs::absolute(place)})
            found.drivers.push_back(eglDriver(file));
    }
    // For GLX, the X server names the driver.
    if (const std::string display = variableOr("DISPLAY", ""); !display.empty()) {
        const std::string vendor = variableOr("__GLX_VENDOR_LIBRARY_NAME", "");
        found.drivers.push_back({"glx", "GLX on the display " + display, false,
                                 vendor.empty() ? "" : "libGLX_" + vendor + ".so.0", "DISPLAY",
                                 display});
    }
    return found;
}

} // namespace stillframe::server::doctor
