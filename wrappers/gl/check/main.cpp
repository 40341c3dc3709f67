// OpenGL's driver check. It finds the drivers by libglvnd's rules.
#include "base/os/environment.h"
#include "wrappers/check/listings.h"
#include "wrappers/gl/check/contexts.h"

namespace stillframe::check {
namespace {

constexpr const char* eglFilesVariable = "__EGL_VENDOR_LIBRARY_FILENAMES";

DriverList listOpenGl() {
    const std::string folders = os::variable(
        "__EGL_VENDOR_LIBRARY_DIRS", "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d");
    DriverList found{os::variable(eglFilesVariable, folders)};
    for (const std::string& place : itemsOf(found.source)) {
        for (const auto& file : found.source == folders
                                    ? filesIn(place, ".json")
                                    : std::vector{std::filesystem::absolute(place)})
            found.drivers.push_back({file, true, libraryInJson(file)});
    }
    // For GLX, the X server names the driver.
    if (const std::string display = os::variable("DISPLAY"); !display.empty()) {
        const std::string vendor = os::variable("__GLX_VENDOR_LIBRARY_NAME");
        found.drivers.push_back({"GLX on the display " + display, false,
                                 vendor.empty() ? "" : "libGLX_" + vendor + ".so.0"});
    }
    return found;
}

void tryOpenGl(const Driver& driver, bool /*thorough*/) {
    if (!driver.listedInFile)
        return tryGlx(driver.library);
    os::setVariable(eglFilesVariable, driver.listing);
    tryEgl(driver.library);
}

} // namespace
} // namespace stillframe::check

int main(int count, char** arguments) {
    using namespace stillframe::check;
    return run({listOpenGl, tryOpenGl}, count, arguments);
}
