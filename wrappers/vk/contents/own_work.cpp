#include "wrappers/vk/contents/own_work.h"

#include "base/copy_bytes.h"

namespace stillframe::vk {
namespace {

constexpr VkPipelineStageFlags allCommands = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags anyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

} // namespace

OwnWork::OwnWork(const DeviceAccess& device, std::uint32_t family, std::uint64_t patience)
    : m_device(device), m_patience(patience) {
    m_pool = m_own.make(m_call.CreateCommandPool, m_call.DestroyCommandPool,
                        {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                         VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family});
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                          m_pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(m_call.AllocateCommandBuffers(device.handle, &one, &m_commands),
          "vkAllocateCommandBuffers");
    // The loader does this for a program, and a layer must do it for itself.
    std::memcpy(static_cast<void*>(m_commands), static_cast<void*>(device.handle), sizeof(void*));
    m_fence =
        m_own.make(m_call.CreateFence, m_call.DestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const OwnObjects::MappedBuffer staging = m_own.buffer(
        stagingBytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, true);
    m_buffer = staging.handle;
    m_staging = staging.bytes;
}

VkCommandBuffer OwnWork::commands() {
    if (m_stuck)
        throw std::runtime_error("the GPU has not finished earlier work");
    if (!std::exchange(m_open, true)) {
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                             VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check(m_call.ResetCommandPool(m_device.handle, m_pool, 0), "vkResetCommandPool");
        check(m_call.BeginCommandBuffer(m_commands, &begin), "vkBeginCommandBuffer");
        barrier();
    }
    return m_commands;
}

void OwnWork::barrier() {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              anyAccess | VK_ACCESS_HOST_READ_BIT};
    m_call.CmdPipelineBarrier(commands(), allCommands, allCommands | VK_PIPELINE_STAGE_HOST_BIT, 0,
                              1, &all, 0, nullptr, 0, nullptr);
}

void OwnWork::finish(std::span<const VkSemaphore> borrowed) {
    barrier();
    m_open = false;
    m_staged = 0;
    check(m_call.EndCommandBuffer(m_commands), "vkEndCommandBuffer");
    const std::vector<VkPipelineStageFlags> stages(borrowed.size(), allCommands);
    const auto count = std::uint32_t(borrowed.size());
    const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              nullptr,
                              count,
                              borrowed.data(),
                              stages.data(),
                              1,
                              &m_commands,
                              count,
                              borrowed.data()};
    check(m_call.QueueSubmit(m_queue, 1, &submit, m_fence), "vkQueueSubmit");
    const VkResult waited = m_call.WaitForFences(m_device.handle, 1, &m_fence, VK_TRUE, m_patience);
    if ((m_stuck = waited == VK_TIMEOUT))
        throw std::runtime_error("the GPU did not finish the program's work in time");
    check(waited, "waiting for the GPU");
    check(m_call.ResetFences(m_device.handle, 1, &m_fence), "vkResetFences");
}

void OwnWork::read(VkBuffer buffer, std::uint64_t offset, std::uint64_t size, const Sink& sink) {
    Contents part;
    for (std::uint64_t done = 0; done < size; done += stagingBytes) {
        const VkBufferCopy copy{offset + done, 0,
                                std::min<std::uint64_t>(stagingBytes, size - done)};
        barrier();
        m_call.CmdCopyBuffer(m_commands, buffer, m_buffer, 1, &copy);
        finish();
        part.offset = copy.srcOffset;
        part.bytes.assign(m_staging, m_staging + copy.size);
        sink(part);
    }
}

// There and back within one submit, so that a failure leaves the program's image as it was.
void OwnWork::changeLayouts(VkImage image, const ImageForm& form, std::span<const Piece> pieces,
                            const LayoutsOf& layouts, bool back) {
    std::vector<VkImageMemoryBarrier> barriers;
    const VkImageAspectFlags all = aspectMaskOf(form.format);
    const Piece* last = nullptr;
    for (const Piece& piece : pieces) {
        if (const Piece* before = std::exchange(last, &piece);
            before != nullptr && before->mip == piece.mip && before->layer == piece.layer)
            continue;
        const auto add = [&](VkImageAspectFlags aspects, VkImageLayout own) {
            if (aspects != 0 && own != VK_IMAGE_LAYOUT_GENERAL && own != VK_IMAGE_LAYOUT_UNDEFINED)
                barriers.push_back(
                    {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                     anyAccess, back ? VK_IMAGE_LAYOUT_GENERAL : own,
                     back ? own : VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_IGNORED,
                     VK_QUEUE_FAMILY_IGNORED, image,
                     VkImageSubresourceRange{aspects, piece.mip, 1, piece.layer, 1}});
        };
        const auto [main, stencil] = layouts(piece);
        const VkImageAspectFlags apart = main != stencil ? all & VK_IMAGE_ASPECT_STENCIL_BIT : 0;
        add(all & ~apart, main);
        add(apart, stencil);
    }
    m_call.CmdPipelineBarrier(commands(), allCommands, allCommands, 0, 0, nullptr, 0, nullptr,
                              std::uint32_t(barriers.size()), barriers.data());
}

SampleCopier& OwnWork::samplesOf(const ImageForm& form) {
    const auto known = std::ranges::find_if(m_samples, [&](auto& one) { return one.suits(form); });
    return known != m_samples.end() ? *known : m_samples.emplace_back(m_device, commands(), form);
}

void OwnWork::copyToStaging(VkImage image, const ImageForm& form, std::span<const Piece> pieces) {
    for (const Piece& piece : pieces) {
        const VkBufferImageCopy copy = copyOf(form, piece, stagingBytes);
        if (form.samples != 1)
            samplesOf(form).takeOut(m_commands, image, piece);
        m_call.CmdCopyImageToBuffer(m_commands,
                                    form.samples != 1 ? samplesOf(form).single() : image,
                                    VK_IMAGE_LAYOUT_GENERAL, m_buffer, 1, &copy);
    }
}

void OwnWork::read(VkImage image, const ImageForm& form, std::span<const Piece> pieces,
                   const Sink& sink, const LayoutsOf& layouts) {
    for (Contents part; !pieces.empty(); pieces = pieces.subspan(part.pieces.size())) {
        part.pieces.clear();
        std::uint64_t end = 0;
        for (Piece piece : pieces) {
            piece.offset = alignedOffset(end);
            if (end != 0 && piece.offset + bytesOf(form, piece) > stagingBytes)
                break;
            part.pieces.push_back(piece);
            end = piece.offset + bytesOf(form, piece);
        }
        barrier();
        if (layouts)
            changeLayouts(image, form, part.pieces, layouts, false);
        copyToStaging(image, form, part.pieces);
        if (layouts)
            changeLayouts(image, form, part.pieces, layouts, true);
        finish();
        part.bytes.clear();
        for (const Piece& piece : part.pieces) {
            const std::span own(m_staging + piece.offset, bytesOf(form, piece));
            clearUnusedBits(form.format, piece.aspect, own);
            part.bytes.resize(piece.offset);
            part.bytes.insert(part.bytes.end(), own.begin(), own.end());
        }
        sink(part);
    }
}

Bytes OwnWork::readSlice(VkImage image, const ImageForm& form, const Piece& which,
                         const LayoutsOf& layouts) {
    std::vector<Piece> pieces;
    addPieces(pieces, form, which.aspect, which.mip, which.layer);
    std::erase_if(pieces, [&](const Piece& one) { return one.slice != which.slice; });
    Bytes all;
    const auto append = [&](Contents& part) {
        if (pieces.size() == 1)
            return all.swap(part.bytes);
        for (const Piece& piece : part.pieces)
            all.insert(all.end(), &part.bytes[piece.offset],
                       &part.bytes[piece.offset] + bytesOf(form, piece));
    };
    read(image, form, pieces, append, layouts);
    return all;
}

std::uint64_t OwnWork::digest(VkBuffer buffer, std::uint64_t size) {
    ChunkHashes hashes;
    read(buffer, 0, size, [&](const Contents& part) { hashes.append(part.bytes); });
    return hashes.digest();
}

std::uint64_t OwnWork::digest(VkImage image, const ImageForm& form, std::span<const Piece> pieces,
                              const LayoutsOf& layouts) {
    std::uint64_t all = 0;
    read(
        image, form, pieces, [&](const Contents& part) { all = digestOf(part.bytes, all); },
        layouts);
    return all;
}

std::uint32_t OwnWork::stage(ByteView bytes) {
    if (bytes.size() > stagingBytes)
        throw protocol::WireError("some contents are not cut into pieces");
    if (alignedOffset(m_staged) + bytes.size() > stagingBytes)
        finish();
    const std::uint32_t offset = alignedOffset(m_staged);
    base::copyBytes(bytes, m_staging + offset);
    m_staged = offset + bytes.size();
    return offset;
}

void OwnWork::write(VkBuffer buffer, std::uint64_t offset, ByteView bytes) {
    const VkBufferCopy copy{stage(bytes), offset, bytes.size()};
    if (copy.size != 0)
        m_call.CmdCopyBuffer(commands(), m_buffer, buffer, 1, &copy);
}

void OwnWork::write(VkImage image, const ImageForm& form, const Contents& contents) {
    const std::uint32_t start = stage(contents.bytes);
    SampleCopier* samples = form.samples != 1 ? &samplesOf(form) : nullptr;
    for (const Piece& piece : contents.pieces) {
        VkBufferImageCopy copy = copyOf(form, piece, contents.bytes.size());
        copy.bufferOffset += start;
        m_call.CmdCopyBufferToImage(commands(), m_buffer,
                                    samples != nullptr ? samples->single() : image,
                                    VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
        if (samples != nullptr)
            samples->putIn(m_commands, image, piece);
    }
}

} // namespace stillframe::vk
