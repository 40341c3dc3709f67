#include "wrappers/cl/layer/profile/methods.h"

#include "base/os/clock.h"
#include "wrappers/cl/layer/trace/journal.h"

#include <charconv>

namespace stillframe::cl {
namespace {

using protocol::journal::Method;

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

// NVIDIA's compiler reports registers when it is given -cl-nv-verbose. That option would show in
// the program's own build log, so it goes to a build of our own, from the program's binary.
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

// Only a vendor's compiler can tell them, so they stay empty unless the device's reports them.
void addRegisters(Method& method, const Kernel& kernel, cl_device_id device) {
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

// Some libraries make a kernel for each dispatch, so equal methods share a number.
std::uint32_t numberOf(const Method& method) {
    static std::mutex mutex;
    static auto& numbers = *new std::map<protocol::Bytes, std::uint32_t>;
    const std::lock_guard lock(mutex);
    const auto [entry, fresh] = numbers.try_emplace(protocol::encode(method));
    if (fresh)
        entry->second = appendRecord(protocol::journal::RecordType::Method, entry->first);
    return entry->second;
}

} // namespace

std::uint32_t kernelMethod(Kernel& kernel, cl_device_id device) {
    std::unique_lock lock(objects.mutex);
    for (const auto& [known, number] : kernel.methods) {
        if (known == device)
            return number;
    }
    lock.unlock();
    Method method{kernel.name->text, Method::Kind::Kernel};
    addRegisters(method, kernel, device);
    const std::uint32_t number = numberOf(method);
    lock.lock();
    return kernel.methods.emplace_back(device, number).second;
}

std::uint32_t transferMethod(Id function) {
    static std::array<std::atomic<std::uint32_t>, static_cast<std::size_t>(Id::Count)> known;
    std::atomic<std::uint32_t>& numberFromOne = known[static_cast<std::size_t>(function)];
    if (numberFromOne == 0) {
        const Function& described = functionOf(function);
        const std::string name = described.name + std::strlen("clEnqueue");
        const bool copies = described.work == Work::Read || described.work == Work::Copy;
        numberFromOne = numberOf({name, copies ? Method::Kind::Copy : Method::Kind::Other}) + 1;
    }
    return numberFromOne - 1;
}

} // namespace stillframe::cl
