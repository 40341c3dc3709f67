#include "wrappers/cl/layer/hooks/provisional.h"

namespace stillframe::cl {
namespace {

struct Change {
    Provisional functions;
    std::string_view extension;
    cl_version since;
    Id sample;
    std::size_t parametersSince; // of the sample
};

constexpr Change changes[] = {
    {Provisional::CommandBuffer, "cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 5),
     Id::clCommandCopyBufferKHR, 12},
    {Provisional::MutableDispatch, "cl_khr_command_buffer_mutable_dispatch",
     CL_MAKE_VERSION(0, 9, 2), Id::clUpdateMutableCommandsKHR, 4},
};

std::vector<cl_version> versionsOf(std::string_view extension, cl_platform_id platform) {
    cl_uint count = 0;
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    std::vector<cl_device_id> devices(count);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    std::vector<cl_version> versions;
    for (cl_device_id device : devices) {
        for (const cl_name_version& one : infoList<cl_name_version>(
                 driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION))
            if (extension == one.name)
                versions.push_back(one.version);
    }
    return versions;
}

} // namespace

bool matchesOurHeaders(Id function, cl_platform_id platform) {
    for (const Change& change : changes) {
        if (functionOf(function).provisional != change.functions)
            continue;
        if (platform == nullptr)
            return false;
        const bool weHaveIt = functionOf(change.sample).parameterCount == change.parametersSince;
        const std::vector<cl_version> versions = versionsOf(change.extension, platform);
        return !versions.empty() && std::ranges::all_of(versions, [&](cl_version version) {
            return (version >= change.since) == weHaveIt;
        });
    }
    return true;
}

} // namespace stillframe::cl
