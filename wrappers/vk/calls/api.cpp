#include "wrappers/vk/calls/api.h"

#include "protocol/calls/call_text.h"

#include <unordered_map>

namespace stillframe::vk {

using protocol::calls::Constant;
using protocol::calls::Kind;
using protocol::calls::Shape;

#include <vk_tables.inc>

std::optional<Entry> findEntry(std::string_view name) {
    // Never destroyed: a program may call Vulkan from its own destructors.
    static const auto& entries = *[] {
        auto* all = new std::unordered_map<std::string_view, Entry>;
        for (const Command& command : commands)
            all->emplace(command.name, Entry(all->size()));
        return all;
    }();
    const auto found = entries.find(name);
    return found != entries.end() ? std::optional(found->second) : std::nullopt;
}

const Extension* findExtension(std::string_view name) {
    const auto found = std::ranges::find(extensions, name, &Extension::name);
    return found != extensions.end() ? &*found : nullptr;
}

const Type* handleType(std::uint32_t kind) {
    const auto found = std::ranges::find(handleTypes, kind, &Type::tag);
    return found != handleTypes.end() ? *found : nullptr;
}

PFN_vkVoidFunction functionAt(const Functions& functions, Entry entry) {
    return protocol::calls::valueAt<PFN_vkVoidFunction>(
        reinterpret_cast<const std::uint8_t*>(&functions) + entry * sizeof(PFN_vkVoidFunction));
}

Functions loadFunctions(PFN_vkGetInstanceProcAddr ofInstance, VkInstance instance,
                        PFN_vkGetDeviceProcAddr ofDevice, VkDevice device) {
    std::array<PFN_vkVoidFunction, hookedEntries> all{};
    for (Entry entry = 0; entry < hookedEntries; ++entry)
        all[entry] = commands[entry].has(Trait::OfInstanceExtension)
                         ? ofInstance(instance, commands[entry].name)
                         : ofDevice(device, commands[entry].name);
    return std::bit_cast<Functions>(all);
}

std::vector<VkPipelineBindPoint> bindPointsOf(VkShaderStageFlags stages) {
    constexpr VkShaderStageFlags drawing =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    constexpr VkShaderStageFlags computing = VK_SHADER_STAGE_COMPUTE_BIT;
    std::vector<VkPipelineBindPoint> points;
    for (const auto& [own, point] :
         {std::pair(drawing, VK_PIPELINE_BIND_POINT_GRAPHICS),
          {computing, VK_PIPELINE_BIND_POINT_COMPUTE},
          {~(drawing | computing), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR}})
        if ((stages & own) != 0)
            points.push_back(point);
    return points;
}

DriverError::DriverError(VkResult failure, std::string_view work)
    : std::runtime_error(std::string(work) + " failed with " +
                         protocol::calls::nameOfConstant(typeOf_VkResult, std::uint32_t(failure))),
      result(failure) {}

} // namespace stillframe::vk
