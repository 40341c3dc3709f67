#include "wrappers/vk/capture/reader.h"

#include "base/scope_exit.h"
#include "protocol/data/image_decoding.h"

namespace stillframe::vk {
namespace {

constexpr std::uint64_t patienceNanoseconds = 60'000'000'000;
constexpr std::chrono::seconds waitForQueue{5};

bool holdsAnything(const Image& image, std::uint32_t aspect, std::uint32_t mip,
                   std::uint32_t layer) {
    const VkImageLayout layout = image.layouts[std::size_t(mip) * image.form.layers + layer]
                                              [aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0];
    // No barrier leads back to the second.
    return layout != VK_IMAGE_LAYOUT_UNDEFINED &&
           (layout != VK_IMAGE_LAYOUT_PREINITIALIZED || Reader::isOfHost(image));
}

void forEachDefined(const Image& image, const std::function<void(const Piece&)>& visit) {
    const std::vector<VkImageAspectFlagBits> aspects = aspectsOf(image.form.format);
    for (std::uint32_t mip = 0; mip < image.form.mips; ++mip)
        for (std::uint32_t layer = 0; layer < image.form.layers; ++layer)
            for (const std::uint32_t aspect : aspects)
                if (holdsAnything(image, aspect, mip, layer))
                    visit({aspect, mip, layer});
}

std::vector<Piece> definedPieces(const Image& image) {
    std::vector<Piece> pieces;
    forEachDefined(image, [&](const Piece& one) {
        addPieces(pieces, image.form, one.aspect, one.mip, one.layer);
    });
    return pieces;
}

OwnWork::LayoutsOf layoutsOf(Image& image) {
    return [&image](const Piece& piece) { return image.layoutsAt(piece.mip, piece.layer); };
}

} // namespace

Reader::Reader(Device& device, const Submission& next) : m_device(device), m_next(next.queue) {
    for (const std::shared_ptr<Queue>& queue : device.queues)
        if (!queue->waiting.empty())
            m_heldUp.push_back(queue.get());
    // Those of a later batch may be signalled only by an earlier one.
    if (!next.batches.empty())
        m_nextWaits = next.batches[0].binaryWaits;
}

bool Reader::isOfHost(const Image& image) {
    return image.linear && image.memory && image.size != 0 && image.form.samples == 1 &&
           (image.memory->flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 &&
           aspectMaskOf(image.form.format) == VK_IMAGE_ASPECT_COLOR_BIT;
}

bool Reader::isWhollyDefined(const Image& image) {
    std::size_t defined = 0;
    forEachDefined(image, [&](const Piece&) { ++defined; });
    return defined == image.layouts.size() * aspectsOf(image.form.format).size();
}

std::string Reader::onQueue(Queue& queue, const Work& work) {
    if (std::ranges::count(m_heldUp, &queue) != 0)
        return "the queue was waiting for a semaphore that the program had not signalled yet";
    const std::unique_lock lock(queue.inUse, waitForQueue);
    if (!lock)
        return "another thread of the program's kept the queue";
    OwnWork& own =
        m_device.ownWork.try_emplace(queue.family, m_device, queue.family, patienceNanoseconds)
            .first->second;
    own.useQueue(handleOf<VkQueue>(queue.handle));
    work(own);
    own.freeSampleImages();
    return {};
}

bool Reader::drain() {
    bool all = true;
    for (const std::shared_ptr<Queue>& queue : m_device.queues) {
        if (queue->busy)
            queue->busy = !onQueue(*queue, [](OwnWork& own) { own.finish(); }).empty();
        all &= !queue->busy;
    }
    return all;
}

// Only a queue that can draw can copy every sort of image. The resource's own comes first, since
// another family is not entitled to what it holds.
std::string Reader::onAnyQueue(const Resource& resource, const Work& work) {
    if (!resource.whyUnreadable.empty())
        return resource.whyUnreadable;
    const auto* image = dynamic_cast<const Image*>(&resource);
    if (image != nullptr && image->form.samples != 1 && processIsEnding)
        return "the program was ending, when a driver may crash on the shader that reads samples";
    if (resource.memory && !resource.memory->alive)
        return "its memory was freed";
    drain();
    const VkQueueFlags needed =
        image != nullptr && (aspectMaskOf(image->form.format) != VK_IMAGE_ASPECT_COLOR_BIT ||
                             image->form.samples != 1)
            ? VK_QUEUE_GRAPHICS_BIT
            : VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto suits = [&](const Queue& queue) {
        return (m_device.families.at(queue.family).queueFlags & needed) != 0;
    };
    std::vector<std::shared_ptr<Queue>> queues = m_device.queues;
    std::ranges::stable_sort(queues, std::greater(), [&](const std::shared_ptr<Queue>& one) {
        return std::pair(suits(*one), one == m_next);
    });
    std::string why = "the program has no queue that can copy it";
    const bool anyWillDo = needed != VK_QUEUE_GRAPHICS_BIT;
    for (std::size_t at = 0;
         at < queues.size() && !why.empty() && ((at == 0 && anyWillDo) || suits(*queues[at])); ++at)
        why = onQueue(*queues[at], work);
    return why;
}

std::string Reader::read(const Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                         const OwnWork::Sink& sink) {
    if (!buffer.memory && !buffer.sparse)
        return "it has no memory";
    return onAnyQueue(buffer, [&](OwnWork& own) {
        own.read(handleOf<VkBuffer>(buffer.handle), offset, size, sink);
    });
}

void Reader::readOnHost(const Image& image, const OwnWork::Sink& sink) {
    const Memory& memory = *image.memory;
    const auto handle = handleOf<VkDeviceMemory>(memory.handle);
    void* ownMap = nullptr;
    if (memory.mapped == nullptr)
        check(m_device.call.MapMemory(m_device.handle, handle, 0, VK_WHOLE_SIZE, 0, &ownMap),
              "mapping an image's memory");
    const base::ScopeExit unmap([&] {
        if (ownMap != nullptr)
            m_device.call.UnmapMemory(m_device.handle, handle);
    });
    const std::uint8_t* start = ownMap != nullptr
                                    ? static_cast<const std::uint8_t*>(ownMap) + image.offset
                                    : memory.mapped + (image.offset - memory.mappedOffset);
    for (const Piece& piece : definedPieces(image)) {
        const VkImageSubresource which{piece.aspect, piece.mip, piece.layer};
        VkSubresourceLayout layout{};
        m_device.call.GetImageSubresourceLayout(m_device.handle, handleOf<VkImage>(image.handle),
                                                &which, &layout);
        const std::uint64_t rowBytes = bytesOf(image.form, piece) / piece.rows;
        Contents part{0, {piece}};
        for (std::uint64_t row = piece.row; row < piece.row + piece.rows; ++row) {
            const std::uint8_t* first =
                start + layout.offset + piece.slice * layout.depthPitch + row * layout.rowPitch;
            part.bytes.insert(part.bytes.end(), first, first + rowBytes);
        }
        sink(part);
    }
}

std::string Reader::read(Image& image, const OwnWork::Sink& sink) {
    bool anyDefined = false;
    forEachDefined(image, [&](const Piece&) { anyDefined = true; });
    if (!anyDefined)
        return {};
    if (const Memory* memory = image.memory.get();
        isOfHost(image) && memory->alive && image.whyUnreadable.empty()) {
        if (memory->mapped == nullptr ||
            (memory->mappedOffset <= image.offset &&
             image.offset + image.size <= memory->mappedOffset + memory->mappedSize)) {
            drain();
            readOnHost(image, sink);
            return {};
        }
        if (image.layouts[0][0] == VK_IMAGE_LAYOUT_PREINITIALIZED)
            return "only a part of its memory is mapped";
    }
    // The window may still be showing it.
    if (image.ofSwapchain && !m_nextWaits.empty())
        onQueue(*m_next, [&](OwnWork& own) { own.finish(std::exchange(m_nextWaits, {})); });
    return onAnyQueue(image, [&](OwnWork& own) {
        own.read(handleOf<VkImage>(image.handle), image.form, definedPieces(image), sink,
                 layoutsOf(image));
    });
}

std::optional<std::uint64_t> Reader::digest(const Buffer& buffer) {
    ChunkHashes hashes;
    return read(buffer, 0, buffer.size,
                [&](const Contents& part) {
                    hashes.append(part.bytes);
                }).empty()
               ? std::optional(hashes.digest())
               : std::nullopt;
}

void Reader::digest(Image& image, const std::function<void(const Piece&, std::uint64_t)>& sink) {
    onAnyQueue(image, [&](OwnWork& own) {
        forEachDefined(image, [&](const Piece& one) {
            if (image.layoutsAt(one.mip, one.layer)[0] == VK_IMAGE_LAYOUT_PREINITIALIZED)
                return;
            std::vector<Piece> pieces;
            addPieces(pieces, image.form, one.aspect, one.mip, one.layer);
            sink(one,
                 own.digest(handleOf<VkImage>(image.handle), image.form, pieces, layoutsOf(image)));
        });
    });
}

std::optional<protocol::Image> Reader::picture(Image& image, std::uint32_t mip,
                                               std::uint32_t layer) {
    const VkImageAspectFlagBits aspect = aspectsOf(image.form.format)[0]; // or its first plane
    const Level level = image.form.level(aspect, mip);
    std::optional<protocol::Image> picture;
    if (image.alive && image.form.samples == 1 && level.format.decodable() &&
        holdsAnything(image, aspect, mip, layer))
        onAnyQueue(image, [&](OwnWork& own) {
            const Bytes bytes = own.readSlice(handleOf<VkImage>(image.handle), image.form,
                                              {aspect, mip, layer}, layoutsOf(image));
            picture = protocol::decodeImage(level.format, bytes.data(), level.size.width,
                                            level.size.height, protocol::ImageAspect::Color);
        });
    return picture;
}

} // namespace stillframe::vk
