#include "wrappers/inject/process_info.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <unistd.h>

namespace stillframe::inject {
namespace {

// None of these names a file or a library: a capture may come from anywhere.
constexpr std::array driverVariables{
    "MESA_GL_VERSION_OVERRIDE=", "MESA_GLES_VERSION_OVERRIDE=", "MESA_GLSL_VERSION_OVERRIDE=",
    "MESA_EXTENSION_OVERRIDE=", "MESA_EXTENSION_MAX_YEAR=", "MESA_DRICONF_EXECUTABLE_OVERRIDE=",
    "GALLIVM_PERF=", "LP_NATIVE_VECTOR_WIDTH=", "__GL_FSAA_MODE=", "__GL_LOG_MAX_ANISO=",
    // Mesa's workarounds go by the names of their drirc options.
    "allow_", "force_", "disable_", "glsl_", "ignore_", "vs_position_", "do_dce_", "alias_shader_"};

std::string commandLine() {
    std::string text;
    const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(file, piece.data(), piece.size())) > 0;)
        text.append(piece.data(), size);
    close(file);
    return text;
}

} // namespace

bool steersDriver(std::string_view variable) {
    return std::ranges::any_of(driverVariables,
                               [&](const char* start) { return variable.starts_with(start); });
}

protocol::CaptureInfo describeProcess() {
    protocol::CaptureInfo info;
    std::array<char, 4096> path{};
    info.program.assign(path.data(),
                        std::max<ssize_t>(readlink("/proc/self/exe", path.data(), path.size()), 0));
    info.arguments = commandLine();
    info.arguments.erase(0, info.arguments.find('\0') + 1);
    if (!info.arguments.empty())
        info.arguments.pop_back();
    std::ranges::replace(info.arguments, '\0', ' ');
    info.pid = getpid();
    info.addressBits = 8 * sizeof(void*);
    for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable)
        if (steersDriver(*variable))
            info.environment.emplace_back(*variable);
    return info;
}

} // namespace stillframe::inject
