// The way in: the loader's layer interface, and an entry for each function.
#include "wrappers/cl/layer/capture/control.h"
#include "wrappers/cl/layer/hooks/call.h"
#include "wrappers/cl/layer/trace/journal.h"
#include "wrappers/cl/layer/tracking/objects.h"

#include <utility>

namespace stillframe::cl {
namespace {

// Provisional extensions have changed their functions' parameters.
struct Revision {
    Provisional functions;
    std::string_view extension;
    cl_version since;
    Id sample;
    std::size_t parametersSince; // of the sample
};

constexpr Revision changes[] = {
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

// Whether that platform's function takes what the headers of this build say. A hook for one that
// does not would drop arguments. The platform may be null, if the program named none.
bool matchesOurHeaders(Id function, cl_platform_id platform) {
    for (const Revision& change : changes) {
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

// Each platform has its own pointer for an extension's function.
constexpr std::size_t platformSlots = 4;

std::array<std::array<std::atomic<void*>, platformSlots>, static_cast<std::size_t>(Id::Count)>
    reals;
cl_icd_dispatch entries;

template <class Signature>
struct Entry;

template <class Result, class... Parameters>
struct Entry<Result CL_API_CALL(Parameters...)> {
    static Word invoke(void* real, const Words& words) {
        return [&]<std::size_t... At>(std::index_sequence<At...>)->Word {
            const auto function = reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(real);
            if constexpr (std::is_void_v<Result>)
                return function(fromWord<Parameters>(words[At])...), 0;
            else
                return toWord(function(fromWord<Parameters>(words[At])...));
        }
        (std::index_sequence_for<Parameters...>());
    }

    [[gnu::noinline]] static Result enter(Parameters... values, Id id, std::size_t slot) {
        void* real = reals[static_cast<std::size_t>(id)][slot].load(std::memory_order_relaxed);
        return fromWord<Result>(intercept(id, real, invoke, {toWord(values)...}));
    }

    template <Id Which, std::size_t Slot = 0>
    static Result CL_API_CALL hook(Parameters... values) {
        return enter(values..., Which, Slot);
    }

    static Result CL_API_CALL refuse(Parameters...) {
        if constexpr (std::is_same_v<Result, cl_int>)
            return CL_INVALID_OPERATION;
        else
            return Result();
    }
};

// The driver takes less time over this than reading a clock would.
cl_int CL_API_CALL setArgumentUnwatched(cl_kernel kernel, cl_uint index, std::size_t size,
                                        const void* value) {
    noteLastFunction(Id::clSetKernelArg);
    if (value == nullptr)
        ++localArgumentsSet;
    const cl_int error = driver.clSetKernelArg(kernel, index, size, value);
    if (error == CL_SUCCESS) [[likely]]
        return error;
    const auto repeatError = [](void* code, const Words&) { return toWord(code); };
    intercept(Id::clSetKernelArg, fromWord<void*>(toWord(error)), repeatError,
              {toWord(kernel), index, size, toWord(value)});
    return error;
}

template <class Signature, Id Which>
void* hookFor(void* real) {
    using Hooks = Entry<Signature>;
    constexpr std::array<Signature*, platformSlots> hooks{
        Hooks::template hook<Which, 0>, Hooks::template hook<Which, 1>,
        Hooks::template hook<Which, 2>, Hooks::template hook<Which, 3>};
    for (std::size_t slot = 0; slot < platformSlots; ++slot) {
        void* taken = nullptr;
        if (reals[static_cast<std::size_t>(Which)][slot].compare_exchange_strong(taken, real) ||
            taken == real)
            return reinterpret_cast<void*>(hooks[slot]);
    }
    return real;
}

// The loader's own pointers lead through the layer; a driver's would pass it by.
void lookUpExtension(Call& call) {
    call.forward();
    if (call.result == 0)
        return;
    const std::string_view wanted = call.get<const char*>(call.function.parameterCount - 1);
    cl_platform_id platform =
        call.function.parameterCount == 2 ? call.get<cl_platform_id>(0) : nullptr;
#define CORE(name)
#define EXTENSION(name)                                                                            \
    if (wanted == #name && matchesOurHeaders(Id::name, platform))                                  \
        call.result = toWord(hookFor<decltype(name), Id::name>(fromWord<void*>(call.result)));
#include "cl_names.inc"
}

// An old loader has fewer functions than we may ask for.
void fillGapsInDriver() {
#define EXTENSION(name)
#define CORE(name)                                                                                 \
    if (driver.name == nullptr)                                                                    \
        driver.name = Entry<decltype(name)>::refuse;
#include "cl_names.inc"
}

void fillEntries() {
#define EXTENSION(name)
#define CORE(name)                                                                                 \
    reals[static_cast<std::size_t>(Id::name)][0] = reinterpret_cast<void*>(driver.name);           \
    entries.name = entries.name ? Entry<decltype(name)>::hook<Id::name> : nullptr;
#include "cl_names.inc"
    if (!config.captures && config.detail != protocol::TraceDetail::AllCalls)
        entries.clSetKernelArg = setArgumentUnwatched;
}

} // namespace
} // namespace stillframe::cl

#pragma GCC visibility push(default)

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* sizeOut) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    constexpr char title[] = "Stillframe";
    const bool named = name == CL_LAYER_NAME;
    const size_t needed = named ? sizeof title : sizeof version;
    if ((!named && name != CL_LAYER_API_VERSION) || (value != nullptr && size < needed))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        std::memcpy(value, named ? static_cast<const void*>(title) : &version, needed);
    if (sizeOut != nullptr)
        *sizeOut = needed;
    return CL_SUCCESS;
}

// Called again whenever the program loads the loader anew.
cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch* below, cl_uint* countOut,
                               const cl_icd_dispatch** entriesOut) try {
    using namespace stillframe::cl;
    if (below == nullptr || countOut == nullptr || entriesOut == nullptr)
        return CL_INVALID_VALUE;
    *countOut = std::min<cl_uint>(count, sizeof driver / sizeof(void*));
    std::memcpy(&entries, below, *countOut * sizeof(void*));
    driver = entries;
    fillGapsInDriver();
    static const bool watched = [] {
        installHandlers();
        handle({Id::clGetExtensionFunctionAddress, Id::clGetExtensionFunctionAddressForPlatform},
               lookUpExtension);
        return joinServer();
    }();
    if (watched)
        fillEntries();
    *entriesOut = &entries;
    return CL_SUCCESS;
} catch (const std::exception&) {
    return CL_OUT_OF_HOST_MEMORY;
}

// Loaders of 2026 drop a layer that lacks this. The specification defines no property.
extern "C" cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch* below,
                                                        cl_uint* countOut,
                                                        const cl_icd_dispatch** entriesOut,
                                                        const cl_properties* /*properties*/) {
    return clInitLayer(count, below, countOut, entriesOut);
}

// Those loaders unload their drivers next, and this library stays.
extern "C" cl_int CL_API_CALL clDeinitLayer() try {
    using namespace stillframe::cl;
    leaveDriver([] {
        driver = {};
        fillGapsInDriver();
    });
    return CL_SUCCESS;
} catch (const std::exception&) {
    return CL_OUT_OF_HOST_MEMORY;
}

#pragma GCC visibility pop
