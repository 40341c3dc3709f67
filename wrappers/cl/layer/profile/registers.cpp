// NVIDIA's compiler reports registers when it is given -cl-nv-verbose. That option would show in
// the program's own build log, so it goes to a build of our own, from the program's binary.
#include "wrappers/cl/layer/profile/registers.h"

#include "base/os/clock.h"
#include "wrappers/cl/layer/trace/journal.h"

#include <charconv>

namespace stillframe::cl {
namespace {

std::string binaryFor(cl_program program, cl_device_id device) {
    const auto query = driver.clGetProgramInfo;
    const auto devices = infoList<cl_device_id>(query, program, CL_PROGRAM_DEVICES);
    const auto sizes = infoList<std::size_t>(query, program, CL_PROGRAM_BINARY_SIZES);
    const std::size_t wanted = std::ranges::find(devices, device) - devices.begin();
    if (wanted >= sizes.size())
        return "";
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> places(sizes.size());
    for (std::size_t at = 0; at < sizes.size(); ++at) {
        binaries[at].resize(sizes[at]);
        places[at] = binaries[at].data();
    }
    const cl_int error =
        query(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr);
    return error == CL_SUCCESS ? binaries[wanted] : "";
}

std::string verboseLog(cl_program program, cl_device_id device) {
    std::string binary = binaryFor(program, device);
    // It is PTX, which is text. The driver reports nothing for a text that it has in its cache.
    if (binary.starts_with("//"))
        binary.insert(binary.rfind('\n') + 1, "// " + std::to_string(os::realNanoseconds()) + '\n');
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const auto context = info<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    cl_program own = size == 0 ? nullptr
                               : driver.clCreateProgramWithBinary(context, 1, &device, &size,
                                                                  &bytes, nullptr, nullptr);
    if (own == nullptr)
        return "";
    const auto query = driver.clGetProgramBuildInfo;
    const std::string options =
        infoText(query, program, device, CL_PROGRAM_BUILD_OPTIONS) + " -cl-nv-verbose";
    driver.clBuildProgram(own, 1, &device, options.c_str(), nullptr, nullptr);
    std::string log = infoText(query, own, device, CL_PROGRAM_BUILD_LOG);
    driver.clReleaseProgram(own);
    return log;
}

std::optional<std::uint32_t> numberBefore(std::string_view text, std::string_view words) {
    const std::size_t end = text.find(words);
    if (end == text.npos || end == 0)
        return std::nullopt;
    const std::size_t start = text.find_last_not_of("0123456789", end - 1) + 1;
    std::uint32_t number = 0;
    const bool read = std::from_chars(&text[start], &text[end], number).ec == std::errc();
    return read ? std::optional(number) : std::nullopt;
}

} // namespace

void addRegisters(protocol::journal::Method& method, const Kernel& kernel, cl_device_id device) {
    const std::string extensions = infoText(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    if (!kernel.program || extensions.find("cl_nv_compiler_options") == extensions.npos)
        return;
    std::unique_lock lock(objects.mutex);
    auto& logs = kernel.program->compilerReports;
    if (!logs.contains(device)) {
        lock.unlock();
        std::string log = verboseLog(kernel.programHandle, device);
        lock.lock();
        logs[device] = std::move(log);
    }
    const std::string_view log = logs[device];
    const std::size_t start = log.find("Compiling entry function '" + method.name + "'");
    std::string_view report = start == log.npos ? "" : log.substr(start + 1);
    report = report.substr(0, report.find("Compiling entry function"));
    method.registers = numberBefore(report, " registers");
    if (const auto bytes = numberBefore(report, " bytes stack frame"))
        method.scratchRegisters = (*bytes + 3) / 4;
    lock.unlock();
    if (!method.registers)
        noteOnce("the driver's compiler reported no registers for some kernels.");
}

} // namespace stillframe::cl
