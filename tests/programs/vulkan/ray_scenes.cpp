// Rays that go straight into two copies of a triangle. The first is red, by its record, and the
// second is green, by its shader.
#include "tests/programs/vulkan/drawing.h"

namespace stillframe::programs::vulkan {
namespace {

constexpr VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
constexpr VkBufferUsageFlags inputs =
    addressed | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
constexpr std::uint32_t size = 32;
constexpr VkDeviceSize room = 1 << 16;
constexpr VkDeviceSize recordBytes = 64;

void destroy(const Buffer& buffer) {
    vkDestroyBuffer(device, buffer.handle, nullptr);
    vkFreeMemory(device, buffer.memory, nullptr);
}

struct Structure {
    explicit Structure(VkAccelerationStructureTypeKHR level)
        : type(level),
          buffer(newBuffer(2 * room,
                           addressed | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR,
                           false)) {
        const VkAccelerationStructureCreateInfoKHR info{
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            nullptr,
            0,
            buffer.handle,
            room,
            room,
            type};
        CHECK(VULKAN(vkCreateAccelerationStructureKHR)(device, &info, nullptr, &handle));
    }

    void build(VkCommandBuffer commands, const VkAccelerationStructureGeometryKHR* geometry,
               std::uint32_t count, bool updates = false) const {
        static const Buffer scratch =
            newBuffer(16 * room, addressed | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, false);
        const VkAccelerationStructureBuildGeometryInfoKHR info{
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            nullptr,
            type,
            VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR |
                VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR,
            VkBuildAccelerationStructureModeKHR(updates),
            updates ? handle : VK_NULL_HANDLE,
            handle,
            1,
            updates ? nullptr : geometry,
            updates ? &geometry : nullptr,
            {addressOf(scratch.handle)}};
        const VkAccelerationStructureBuildRangeInfoKHR range{count};
        const auto* ranges = &range;
        VULKAN(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
        barrier(commands);
    }

    VkAccelerationStructureTypeKHR type;
    Buffer buffer;
    VkAccelerationStructureKHR handle{};
};

// Nothing that it was built from is left.
VkDeviceAddress compactedTriangle() {
    const Buffer corners = newBuffer(36, inputs);
    *corners.as<std::array<float, 9>>() = {0, 0, 0, 12.25F, 0, 0, 0, 12.25F, 0};
    VkAccelerationStructureGeometryKHR geometry{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
    geometry.geometry.triangles = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        nullptr,
        VK_FORMAT_R32G32B32_SFLOAT,
        {addressOf(corners.handle)},
        12,
        2,
        VK_INDEX_TYPE_NONE_KHR};
    const Structure loose(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR);
    const Structure compact(loose.type);
    runNow([&](VkCommandBuffer commands) {
        loose.build(commands, &geometry, 1);
        const VkCopyAccelerationStructureInfoKHR copy{
            VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, nullptr, loose.handle,
            compact.handle, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
        VULKAN(vkCmdCopyAccelerationStructureKHR)(commands, &copy);
    });
    VULKAN(vkDestroyAccelerationStructureKHR)(device, loose.handle, nullptr);
    destroy(loose.buffer);
    destroy(corners);
    const VkAccelerationStructureDeviceAddressInfoKHR info{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, compact.handle};
    return VULKAN(vkGetAccelerationStructureDeviceAddressKHR)(device, &info);
}

// The driver may put the work off until it is joined.
VkPipeline newRayPipeline(VkPipelineLayout layout) {
    std::array stages{newStage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, raysRgen),
                      newStage(VK_SHADER_STAGE_MISS_BIT_KHR, raysRmiss),
                      newStage(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, raysRchit),
                      newStage(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, raysRchit)};
    const float green = 1;
    const VkSpecializationMapEntry constant{0, 0, sizeof green};
    const VkSpecializationInfo constants{1, &constant, sizeof green, &green};
    stages[3].pSpecializationInfo = &constants;
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
    for (const std::uint32_t at : {0, 1, 2, 3})
        groups.push_back({VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, nullptr,
                          at < 2 ? VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
                                 : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                          at < 2 ? at : VK_SHADER_UNUSED_KHR, at < 2 ? VK_SHADER_UNUSED_KHR : at,
                          VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR});
    VkRayTracingPipelineCreateInfoKHR info{VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                           nullptr,
                                           0,
                                           4,
                                           stages.data(),
                                           4,
                                           groups.data(),
                                           1};
    info.layout = layout;
    VkDeferredOperationKHR later{};
    CHECK(VULKAN(vkCreateDeferredOperationKHR)(device, nullptr, &later));
    VkPipeline pipeline{};
    if (VULKAN(vkCreateRayTracingPipelinesKHR)(device, later, {}, 1, &info, nullptr, &pipeline) ==
        VK_OPERATION_DEFERRED_KHR)
        while (VULKAN(vkGetDeferredOperationResultKHR)(device, later) == VK_NOT_READY)
            CHECK(VULKAN(vkDeferredOperationJoinKHR)(device, later));
    expect(pipeline != VK_NULL_HANDLE, "a ray tracing pipeline");
    return pipeline;
}

Frame traced(bool moves) {
    const Buffer instances = newBuffer(2 * sizeof(VkAccelerationStructureInstanceKHR), inputs);
    const auto place = [=, triangle = compactedTriangle()](float shift) {
        for (const std::uint32_t at : {0, 1})
            instances.as<VkAccelerationStructureInstanceKHR>()[at] = {
                {{{1, 0, 0, 16 * float(at)}, {0, 1, 0, shift}, {0, 0, 1, 0}}},
                0,
                0xFF,
                at,
                0,
                triangle};
        VkAccelerationStructureGeometryKHR geometry{
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
            VK_GEOMETRY_TYPE_INSTANCES_KHR};
        geometry.geometry.instances = {
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
            nullptr,
            VK_FALSE,
            {addressOf(instances.handle)}};
        return geometry;
    };
    const Structure world(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR);
    const Image image =
        newImage(VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, {.size = size});
    runNow([&, geometry = place(0)](VkCommandBuffer commands) {
        world.build(commands, &geometry, 2);
        changeLayout(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    });
    if (!moves)
        destroy(instances);

    constexpr VkDescriptorType structures = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    VkDescriptorSetLayout setLayout = newSetLayout({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, structures});
    VkDescriptorSet set = newSet(setLayout, nullptr, structures);
    writeImage(set, image.view, VK_IMAGE_LAYOUT_GENERAL, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    const VkWriteDescriptorSetAccelerationStructureKHR one{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1,
        &world.handle};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &one, set, 1, 0, 1, structures};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);

    VkPipelineLayout layout = newPipelineLayout(setLayout);
    // So that the one that is used is not the driver's first, as it is in a replay.
    newRayPipeline(newPipelineLayout(setLayout));
    VkPipeline pipeline = newRayPipeline(layout);
    const Buffer table =
        newBuffer(5 * recordBytes, addressed | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    const VkDeviceSize start = -addressOf(table.handle) % recordBytes;
    for (const std::uint32_t group : {0, 1, 2, 3})
        CHECK(VULKAN(vkGetRayTracingShaderGroupHandlesKHR)(
            device, pipeline, group, 1, 32, table.as<char>() + start + group * recordBytes));
    table.as<float>()[(start + 2 * recordBytes + 32) / 4] = 1;

    return [=, shown = Tinted(newBuffer(16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle, image.view,
                              VK_IMAGE_LAYOUT_GENERAL)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            if (moves) {
                const VkAccelerationStructureGeometryKHR geometry = place(float(frame % 16));
                world.build(commands, &geometry, 2, true);
            }
            constexpr VkPipelineBindPoint rays = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
            vkCmdBindPipeline(commands, rays, pipeline);
            vkCmdBindDescriptorSets(commands, rays, layout, 0, 1, &set, 0, nullptr);
            const Quad tint{{}, {0, 0, phase(frame), 0}};
            vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof tint, &tint);
            const VkDeviceAddress first = addressOf(table.handle) + start;
            const VkStridedDeviceAddressRegionKHR regions[] = {
                {first, recordBytes, recordBytes},
                {first + recordBytes, recordBytes, recordBytes},
                {first + 2 * recordBytes, recordBytes, 2 * recordBytes},
                {}};
            const auto trace = VULKAN(vkCmdTraceRaysKHR);
            trace(commands, &regions[0], &regions[1], &regions[2], &regions[3], size, size, 1);
            shown.draw(commands);
        });
    };
}

const std::vector needed{"VK_KHR_acceleration_structure", "VK_KHR_ray_tracing_pipeline",
                         "VK_KHR_deferred_host_operations"};
// All is built before the first frame.
const Scene rays(
    "rays", [](const Arguments&) { return traced(false); }, needed);
// Each frame updates the top level.
const Scene movingRays(
    "moving_rays", [](const Arguments&) { return traced(true); }, needed);

} // namespace
} // namespace stillframe::programs::vulkan
