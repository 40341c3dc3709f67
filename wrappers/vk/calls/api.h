// Vulkan's commands and types, as the tables that registry/ generates from vk.xml. Constant data.
#pragma once

#include "base/format.h"
#include "protocol/calls/coding.h"
#include "protocol/data/frame_data.h"

#include <vulkan/vulkan_core.h>

namespace stillframe::vk {

using base::Bytes;
using base::ByteView;
using protocol::calls::Arena;
using protocol::calls::Member;
using protocol::calls::Output;
using protocol::calls::Translator;
using protocol::calls::Type;

// A position in `commands`. It differs between builds, so captures store names.
using Entry = std::uint16_t;

// A structure for each command's arguments in `args`, and a device's `Functions`.
#include <vk_calls.inc>

// registry/rules.txt says which commands have these.
struct Trait {
    enum : std::uint32_t {
        Pseudo = 1 << 0,
        Recorded = 1 << 1, // into a command buffer
        Uncaptured = 1 << 2,
        Unreplayed = 1 << 3,
        BeginsLabel = 1 << 4,
        EndsLabel = 1 << 5,
        InsertsLabel = 1 << 6,
        WaitsForEvents = 1 << 7,
        BeginsPass = 1 << 8,
        NextSubpass = 1 << 9,
        EndsPass = 1 << 10,
        ChangesLayouts = 1 << 11,
        Flat = 1 << 12, // it has no structure with a chain or a stride, and no pipeline layout
        SetsState = 1 << 13,
        Creates = 1 << 14,
        Destroys = 1 << 15,
        OfInstanceExtension = 1 << 16, // the loader asks the instance for it
        NeedsSameDriver = 1 << 17,
        TracesRays = 1 << 18,
        Indexed = 1 << 19,
        Labels = BeginsLabel | EndsLabel | InsertsLabel,
    };
};

struct MemberMark {
    enum : std::uint8_t { Family = Member::FirstOwn, Slot = 16, Written = 32, Untouched = 64 };
};

struct TypeMark {
    enum : std::uint8_t { Dropped = 1, Uncaptured = 2, Features = 4 };
};

enum class DrawKind : std::uint8_t { None, Geometry, Dispatch, Clear, ClearTexture, Blit };
using Cost = protocol::CallCost::Kind;

struct Command {
    const char* name;
    const Type* type;
    void (*invoke)(PFN_vkVoidFunction function, void* arguments);
    std::uint32_t traits;
    Entry base; // the same for all names of one command
    DrawKind draw;
    Cost cost;
    VkDynamicState dynamicState; // that it sets, or else MAX_ENUM

    bool has(std::uint32_t anyOfTraits) const { return (traits & anyOfTraits) != 0; }
    // Empty unless it runs shaders.
    std::optional<VkPipelineBindPoint> bindPoint() const {
        if (has(Trait::TracesRays))
            return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
        if (draw == DrawKind::Dispatch)
            return VK_PIPELINE_BIND_POINT_COMPUTE;
        return draw == DrawKind::Geometry ? std::optional(VK_PIPELINE_BIND_POINT_GRAPHICS)
                                          : std::nullopt;
    }
};

struct FormatRow {
    struct Plane {
        VkFormat format;
        std::uint8_t widthDivisor;
        std::uint8_t heightDivisor;
    };

    VkFormat format;
    std::uint8_t blockBytes;
    std::uint8_t blockWidth;
    std::uint8_t blockHeight;
    std::uint8_t compression; // the N of BCN
    bool signedBlocks;
    bool srgb;
    std::array<base::Channel, 4> channels; // those that it has come first, in both
    std::array<Plane, 3> planes;
};

struct Extension {
    std::string_view name;
    bool replayed;
};

using TypePointer = const Type*;
extern const std::span<const Command> commands;
extern const std::span<const TypePointer> handleTypes;
extern const std::span<const FormatRow> formatRows;
extern const std::span<const Extension> extensions;
extern const Type chainType;
extern const Type typeOf_VkFormat, typeOf_VkResult, typeOf_VkPhysicalDeviceFeatures,
    typeOf_VkPipelineBindPoint, typeOf_VkImageLayout, typeOf_VkImageUsageFlags,
    typeOf_VkAttachmentLoadOp, typeOf_VkAttachmentStoreOp, typeOf_VkSharingMode,
    typeOf_VkSubpassContents, typeOf_VkDescriptorType, typeOf_VkIndexType, typeOf_VkCompareOp,
    typeOf_VkPrimitiveTopology, typeOf_VkCullModeFlags, typeOf_VkFrontFace,
    typeOf_VkSamplerCreateInfo, typeOf_VkImageViewCreateInfo, typeOf_VkStructureType,
    typeOf_VkObjectType, typeOf_VkMemoryPropertyFlags, typeOf_VkImageAspectFlags,
    typeOf_VkDescriptorPoolCreateFlags;

std::optional<Entry> findEntry(std::string_view name);
const Extension* findExtension(std::string_view name);
// Null if the tables have no such handle.
const Type* handleType(std::uint32_t kind);

PFN_vkVoidFunction functionAt(const Functions& functions, Entry entry);
Functions loadFunctions(PFN_vkGetInstanceProcAddr ofInstance, VkInstance instance,
                        PFN_vkGetDeviceProcAddr ofDevice, VkDevice device);

// An extension's function is there only if that is enabled, and so comes first.
template <class Function>
Function either(Function ofExtension, Function ofCore) {
    return ofExtension != nullptr ? ofExtension : ofCore;
}

constexpr bool takesSamplers(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}
constexpr bool takesImages(VkDescriptorType type) {
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}
constexpr bool takesTexels(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}
constexpr bool takesBuffers(VkDescriptorType type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
           type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

constexpr bool isStorage(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

// A handle is a pointer, or on 32 bits perhaps a number. In a stored call it is always a number.
template <class Handle>
std::uint64_t wordOf(Handle handle) {
    std::uint64_t word = 0;
    std::memcpy(&word, &handle, sizeof(Handle)); // NOLINT(bugprone-sizeof-expression)
    return word;
}
template <class Handle>
Handle handleOf(std::uint64_t word) {
    return protocol::calls::valueAt<Handle>(&word);
}

template <class Structure>
const Structure* findInChain(const void* next, VkStructureType tag) {
    const auto* link = static_cast<const VkBaseInStructure*>(next);
    while (link != nullptr && link->sType != tag)
        link = link->pNext;
    return reinterpret_cast<const Structure*>(link);
}

inline std::uint64_t usageOf(const VkBufferCreateInfo& info) {
#ifdef VK_KHR_maintenance5
    if (const auto* wide = findInChain<VkBufferUsageFlags2CreateInfoKHR>(
            info.pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR))
        return wide->usage;
#endif
    return info.usage;
}

bool isLibrary(const auto& pipeline) {
#ifdef VK_KHR_maintenance5
    if (const auto* wide = findInChain<VkPipelineCreateFlags2CreateInfoKHR>(
            pipeline.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR))
        return (wide->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
#endif
    return (pipeline.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
}

// For what has been decoded, which is ours.
template <class T>
T* changeable(const T* pointer) {
    return const_cast<T*>(pointer);
}

template <class T>
std::span<T> listOf(T* first, std::size_t count) {
    return {first, first != nullptr ? count : 0};
}

inline std::uint64_t geometriesIn(const VkAccelerationStructureBuildGeometryInfoKHR* builds,
                                  std::uint32_t count) {
    std::uint64_t all = 0;
    for (const auto& one : listOf(builds, count))
        all += one.geometryCount;
    return all;
}

// The specification fixes it.
constexpr std::uint32_t groupHandleBytes = 32;

std::vector<VkPipelineBindPoint> bindPointsOf(VkShaderStageFlags stages);

class DriverError : public std::runtime_error {
public:
    DriverError(VkResult result, std::string_view work);

    const VkResult result;
};

inline void check(VkResult result, std::string_view work) {
    if (result < 0)
        throw DriverError(result, work);
}

} // namespace stillframe::vk
