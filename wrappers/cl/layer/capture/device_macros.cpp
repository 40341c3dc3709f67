#include "wrappers/cl/layer/capture/device_macros.h"

#include "wrappers/cl/layer/capture/reading.h"
#include "wrappers/cl/layer/capture/tested_macros.h"

#include <fmt/core.h>
#include <sstream>

namespace stillframe::cl {
namespace {

constexpr std::size_t answerBytes = 64U << 10;

// It writes a line for each name: "-", or the value in the brackets that keep its commas together.
std::string probeSource(const std::set<std::string>& names) {
    std::string source = "#define STILLFRAME_TEXT(x) #x\n"
                         "#define STILLFRAME_VALUE(x) STILLFRAME_TEXT(x)\n"
                         "__constant char stillframe_text[] =\n";
    for (const std::string& name : names)
        source += fmt::format(
            "#ifdef {0}\nSTILLFRAME_VALUE(({0}))\n#else\n\"-\"\n#endif\n\"\\n\"\n", name);
    return source + fmt::format(";\n__kernel void stillframe_macros(__global char* out) {{\n"
                                "    for (int i = 0; i < sizeof stillframe_text && i < {}; ++i)\n"
                                "        out[i] = stillframe_text[i];\n}}\n",
                                answerBytes);
}

void require(cl_int error) {
    if (error != CL_SUCCESS)
        throw std::runtime_error(error > 0 ? "it is busy" : constantName(error));
}

template <class T>
auto owned(T* object, auto release, const cl_int& error) {
    require(error);
    return std::unique_ptr<T, decltype(release)>(object, release);
}

std::string runProbe(const Snapshot& snapshot, const std::string& source,
                     const std::string& options) {
    cl_int error = CL_SUCCESS;
    const char* text = source.c_str();
    const auto program =
        owned(driver.clCreateProgramWithSource(snapshot.context, 1, &text, nullptr, &error),
              driver.clReleaseProgram, error);
    require(driver.clBuildProgram(program.get(), 1, &snapshot.device, options.c_str(), nullptr,
                                  nullptr));
    const auto kernel = owned(driver.clCreateKernel(program.get(), "stillframe_macros", &error),
                              driver.clReleaseKernel, error);
    std::string answer(answerBytes, '\0');
    const auto buffer = owned(driver.clCreateBuffer(snapshot.context, CL_MEM_COPY_HOST_PTR,
                                                    answer.size(), answer.data(), &error),
                              driver.clReleaseMemObject, error);
    const auto queue =
        owned(driver.clCreateCommandQueue(snapshot.context, snapshot.device, 0, &error),
              driver.clReleaseCommandQueue, error);
    cl_mem argument = buffer.get();
    require(driver.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &argument));
    const std::size_t one = 1;
    cl_event ran = nullptr;
    error = driver.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0,
                                          nullptr, &ran);
    const auto event = owned(ran, driver.clReleaseEvent, error);
    driver.clFlush(queue.get());
    require(awaitBriefly(ran));
    require(driver.clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, answer.size(),
                                       answer.data(), 0, nullptr, nullptr));
    return answer.substr(0, answer.find('\0'));
}

std::vector<Macro> macrosOf(const Snapshot& snapshot, const Unit& unit) {
    const std::set<std::string> names = testedMacros(snapshot.dispatch.files, unit);
    if (names.empty())
        return {};
    std::string options = "-w";
    for (const std::string& option : unit.options) {
        if (option.starts_with("-cl-"))
            options += ' ' + option;
    }
    std::istringstream lines(runProbe(snapshot, probeSource(names), options));
    std::vector<Macro> macros;
    for (const std::string& name : names) {
        std::string line;
        if (!std::getline(lines, line) || lines.eof())
            throw std::runtime_error("its answer is cut short");
        macros.push_back({name});
        if (line.starts_with('('))
            macros.back().value = line.substr(1, line.size() - 2);
    }
    return macros;
}

} // namespace

void addDeviceMacros(Snapshot& snapshot) try {
    for (const Unit& unit : snapshot.dispatch.units)
        snapshot.setting.macros.push_back(macrosOf(snapshot, unit));
} catch (const std::runtime_error& error) {
    snapshot.info.warnings.push_back(
        fmt::format("the device did not tell which macros it defines ({}), so the simulation may "
                    "take another branch of an #if.",
                    error.what()));
}

} // namespace stillframe::cl
