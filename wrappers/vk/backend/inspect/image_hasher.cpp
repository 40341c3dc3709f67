#include "wrappers/vk/backend/inspect/image_hasher.h"

#include "player/inspect/hash_shader.h"
#include "player/player_loop.h"
#include "player/shaders/spirv/compiling.h"

#include <spirv/unified1/spirv.hpp>

namespace stillframe::vk {

using player::HashHeader;

void ImageHasher::makeShader() {
    const Functions& call = m_gpu.call;
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                               VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayout setLayout =
        m_own.make(call.CreateDescriptorSetLayout, call.DestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    m_layout =
        m_own.make(call.CreatePipelineLayout, call.DestroyPipelineLayout,
                   {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout});
    const VkDescriptorPoolSize size{binding.descriptorType, 1};
    const VkDescriptorSetAllocateInfo one{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
        m_own.make(call.CreateDescriptorPool, call.DestroyDescriptorPool,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size}),
        1, &setLayout};
    check(call.AllocateDescriptorSets(m_gpu.handle, &one, &m_set), "making a set for hashes");
    const std::vector<std::uint32_t> code =
        spirv::compile(player::hashShader, {spv::ExecutionModelGLCompute, "main", 0x10000});
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT,
                  m_own.make(call.CreateShaderModule, call.DestroyShaderModule,
                             {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                              4 * code.size(), code.data()}),
                  "main"},
        .layout = m_layout};
    check(call.CreateComputePipelines(m_gpu.handle, VK_NULL_HANDLE, 1, &info, nullptr, &m_pipeline),
          "making the pipeline for hashes");
    m_own.keep(m_pipeline, call.DestroyPipeline);
}

// It grows only where each hash is waited for, so nothing still uses the old buffer.
void ImageHasher::makeRoomOnHost(std::uint64_t bytes) {
    if (bytes <= m_roomOnHost)
        return;
    m_roomOnHost = 0;
    m_onHost = m_ofHost.emplace(m_gpu).buffer(bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true);
    m_roomOnHost = bytes;
}

void ImageHasher::makeRoom(std::uint64_t bytes) {
    if (wordOf(m_pipeline) == 0)
        makeShader();
    if (bytes <= m_room)
        return;
    fetch();
    m_room = 0;
    m_words = m_ofWords.emplace(m_gpu)
                  .buffer(sizeof(HashHeader) + bytes + 4,
                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                          false)
                  .handle;
    const VkDescriptorBufferInfo all{m_words, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = m_set,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &all};
    m_gpu.call.UpdateDescriptorSets(m_gpu.handle, 1, &write, 0, nullptr);
    m_room = bytes;
}

void ImageHasher::fetch() {
    if (!m_pending.empty())
        m_replayer.settle();
    for (std::size_t at = 0; at < m_pending.size(); ++at)
        m_hashes[m_pending[at]] +=
            protocol::calls::valueAt<std::uint64_t>(m_onHost.bytes + at * sizeof HashHeader::sum);
    m_pending.clear();
}

std::vector<std::uint64_t> ImageHasher::take() {
    fetch();
    return std::exchange(m_hashes, {});
}

// It is added to the last of the hashes.
void ImageHasher::startOnGpu(VkImage image, const VkBufferImageCopy& copy, std::uint64_t bytes,
                             std::uint32_t mask) {
    const HashHeader header{.words = std::uint32_t((bytes + 3) / 4), .mask = mask};
    makeRoomOnHost(player::mostPendingHashes * sizeof header.sum);
    makeRoom(bytes);
    if (m_pending.size() == player::mostPendingHashes)
        fetch();
    OwnWork& work = m_replayer.work();
    VkCommandBuffer commands = work.commands();
    const Functions& call = m_gpu.call;
    call.CmdUpdateBuffer(commands, m_words, 0, sizeof header, &header);
    call.CmdFillBuffer(commands, m_words, sizeof header + bytes / 4 * 4, 4, 0);
    work.barrier();
    call.CmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, m_words, 1, &copy);
    work.barrier();
    call.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, m_pipeline);
    call.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, m_layout, 0, 1, &m_set, 0,
                               nullptr);
    call.CmdDispatch(commands, player::hashGroupsFor(header.words), 1, 1);
    work.barrier();
    const VkBufferCopy sum{0, m_pending.size() * sizeof header.sum, sizeof header.sum};
    call.CmdCopyBuffer(commands, m_words, m_onHost.handle, 1, &sum);
    work.barrier();
    m_pending.push_back(m_hashes.size() - 1);
}

bool ImageHasher::start(Key key, const ImageForm& form, const Piece& which,
                        const player::Box& part) {
    VkImage image = m_replayer.objects().image(key);
    const Level level = form.level(which.aspect, which.mip);
    const player::Box box =
        part.within(player::Box::of({int(level.size.width), int(level.size.height)}));
    const std::uint64_t bytes =
        box.empty() ? 0 : box.size().area() * (level.extent().rowBytes / level.size.width);
    if (level.format.blockWidth != 1 ||
        sizeof(HashHeader) + bytes + 4 > m_gpu.properties.limits.maxStorageBufferRange)
        return false;
    // The same texels at another place are another picture.
    m_hashes.push_back(
        bytes == 0 ? 0 : digestOf({reinterpret_cast<const std::uint8_t*>(&box), sizeof box}));
    if (bytes == 0)
        return true;
    player::reportActivity("reading an image");
    m_replayer.stream().cut();
    m_replayer.work().barrier();
    const VkBufferImageCopy copy{
        sizeof(HashHeader),
        0,
        0,
        {which.aspect, which.mip, which.layer, 1},
        {box.first.x, box.first.y, std::int32_t(which.slice)},
        {std::uint32_t(box.size().width), std::uint32_t(box.size().height), 1}};
    if (player::hashesOnGpu(m_gpu.properties.deviceName)) {
        startOnGpu(image, copy, bytes, usedBitsOf(form.format, which.aspect));
        return true;
    }
    makeRoomOnHost(copy.bufferOffset + bytes);
    m_gpu.call.CmdCopyImageToBuffer(m_replayer.work().commands(), image, VK_IMAGE_LAYOUT_GENERAL,
                                    m_onHost.handle, 1, &copy);
    m_replayer.settle();
    const std::span texels(m_onHost.bytes + copy.bufferOffset, bytes);
    clearUnusedBits(form.format, which.aspect, texels);
    m_hashes.back() += digestOf(texels);
    return true;
}

} // namespace stillframe::vk
