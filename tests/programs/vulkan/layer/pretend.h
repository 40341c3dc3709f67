// What the parts of the pretending layer share.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>
#include <vulkan/vk_layer.h>

#define NEXT(name) reinterpret_cast<PFN_##name>(nextOfDevice(device, #name))

namespace pretend {

inline PFN_vkGetInstanceProcAddr nextOfInstance;
inline PFN_vkGetDeviceProcAddr nextOfDevice;
inline VkInstance instance;
inline VkDevice device;
inline std::uint64_t drawnVertices;

template <class Function>
Function ofInstance(const char* name) {
    return reinterpret_cast<Function>(nextOfInstance(instance, name));
}

inline auto named(std::string_view own, auto function) {
    return std::pair(own, reinterpret_cast<PFN_vkVoidFunction>(function));
}

void startCounters();
// Null unless it is one of theirs.
PFN_vkVoidFunction counterFunction(std::string_view name);

} // namespace pretend
