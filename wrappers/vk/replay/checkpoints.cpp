#include "wrappers/vk/replay/checkpoints.h"

#include "player/player_loop.h"

namespace stillframe::vk {
namespace {

using player::CheckpointPlan;

constexpr std::size_t mostParts = 64; // each copy has memory of its own

bool isCopiedByLayer(const VkImageCreateInfo& info) {
    const std::uint32_t aspect = aspectsOf(info.format)[0];
    const base::Format texels = ImageForm(info).level(aspect, 0).format;
    return info.imageType == VK_IMAGE_TYPE_2D && aspect != VK_IMAGE_ASPECT_PLANE_0_BIT &&
           texels.blockWidth == 1 && info.tiling == VK_IMAGE_TILING_OPTIMAL &&
           (info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) == 0;
}

} // namespace

// Returns how many checkpoints there is room for.
std::uint32_t Checkpoints::listParts(const Survey& survey) {
    // Acceleration structures are no plain bytes.
    if (std::ranges::any_of(m_catalog.all(),
                            [](const auto& one) {
                                return one.first.kind == VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR;
                            }) ||
        !survey.tables.readFrom.empty())
        return 0;
    std::uint64_t bytes = 1;
    for (const auto& [key, fate] : survey.resources) {
        if (!fate.gpuWrites)
            continue;
        if (fate.overlaps)
            return 0;
        if (key.kind == VK_OBJECT_TYPE_BUFFER) {
            m_parts.push_back({key});
            bytes += std::min<std::uint64_t>(m_catalog.buffer(key).size, UINT32_MAX);
            continue;
        }
        const VkImageCreateInfo& info = m_catalog.image(key);
        if (!isCopiedByLayer(info) ||
            m_parts.size() + 1ULL * info.mipLevels * info.arrayLayers > mostParts)
            return 0;
        std::vector<Piece> pieces;
        for (std::uint32_t mip = 0; mip < info.mipLevels; ++mip) {
            for (std::uint32_t layer = 0; layer < info.arrayLayers; ++layer) {
                m_parts.push_back({key, mip, layer});
                for (const std::uint32_t aspect : aspectsOf(info.format))
                    addPieces(pieces, ImageForm(info), aspect, mip, layer);
            }
        }
        for (const Piece& piece : pieces)
            bytes += bytesOf(ImageForm(info), piece);
    }
    return m_parts.size() > mostParts ? 0
                                      : std::min<std::uint64_t>(CheckpointPlan::mostBytes / bytes,
                                                                CheckpointPlan::mostCheckpoints);
}

Checkpoints::Checkpoints(const CaptureFile& file, const Survey& survey, const Gpu& gpu,
                         Objects& objects, OwnWork& work)
    : m_catalog(file.catalog()), m_gpu(gpu), m_objects(objects), m_work(work) {
    const std::uint32_t room = listParts(survey);
    if (room == 0)
        return;
    m_plan = CheckpointPlan(survey.draws.count(), room);
    for (player::DrawId draw = 1; draw < survey.draws.count(); ++draw)
        // A cut would lose something there.
        if (const Survey::DrawPlace& place = survey.places[draw];
            !place.feedsBack && (!place.pass || survey.passes[*place.pass].subpasses.size() == 1))
            m_plan.offer(draw);
}

std::uint64_t Checkpoints::makeCopy(const Part& part) {
    if (part.resource.kind == VK_OBJECT_TYPE_BUFFER)
        return wordOf(
            m_own
                .buffer(m_catalog.buffer(part.resource).size,
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, false)
                .handle);
    const VkImageCreateInfo& info = m_catalog.image(part.resource);
    const VkExtent3D size = ImageForm(info).level(aspectsOf(info.format)[0], part.mip).size;
    constexpr VkImageUsageFlags asTarget =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    // Only targets can have samples.
    return wordOf(m_own.image(m_work.commands(), info.format, {size.width, size.height},
                              info.samples, info.samples != 1 ? info.usage & asTarget : 0));
}

void Checkpoints::transfer(const Checkpoint& checkpoint, bool saves) {
    m_work.barrier();
    for (std::size_t at = 0; at < m_parts.size(); ++at) {
        const Part& part = m_parts[at];
        std::uint64_t from = m_objects(part.resource);
        std::uint64_t to = checkpoint.copies[at];
        if (!saves)
            std::swap(from, to);
        if (part.resource.kind == VK_OBJECT_TYPE_BUFFER) {
            const VkBufferCopy all{0, 0, m_catalog.buffer(part.resource).size};
            m_gpu.call.CmdCopyBuffer(m_work.commands(), handleOf<VkBuffer>(from),
                                     handleOf<VkBuffer>(to), 1, &all);
            continue;
        }
        const ImageForm form(m_catalog.image(part.resource));
        const VkImageAspectFlags aspects = aspectMaskOf(form.format);
        VkImageCopy all{{aspects, part.mip, part.layer, 1},
                        {},
                        {aspects, 0, 0, 1},
                        {},
                        form.level(aspectsOf(form.format)[0], part.mip).size};
        if (!saves)
            std::swap(all.srcSubresource, all.dstSubresource);
        m_gpu.call.CmdCopyImage(m_work.commands(), handleOf<VkImage>(from), VK_IMAGE_LAYOUT_GENERAL,
                                handleOf<VkImage>(to), VK_IMAGE_LAYOUT_GENERAL, 1, &all);
    }
    m_work.barrier();
}

bool Checkpoints::save(player::DrawId draw, const CommandStream::Standing& standing) try {
    player::reportActivity("copying the targets");
    Checkpoint checkpoint{standing};
    for (const Part& part : m_parts)
        checkpoint.copies.push_back(makeCopy(part));
    transfer(checkpoint, true);
    m_saved[draw] = std::move(checkpoint);
    return true;
} catch (const Unavailable&) {
    return false;
} catch (const DriverError&) {
    return false;
}

const CommandStream::Standing& Checkpoints::restore(player::DrawId draw) {
    player::reportActivity("restoring the targets");
    transfer(m_saved.at(draw), false);
    return m_saved.at(draw).standing;
}

} // namespace stillframe::vk
