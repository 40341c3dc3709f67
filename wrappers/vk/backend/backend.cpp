#include "wrappers/vk/backend/backend.h"

#include "wrappers/vk/backend/images.h"
#include "wrappers/vk/backend/view.h"

#include <fmt/format.h>

namespace stillframe::vk {

using player::BadRequest;
using player::DrawId;
using player::numberOf;
using protocol::ImageAspect;

Replayer& Backend::replayer() {
    if (!m_replayer)
        m_replayer = std::make_unique<Replayer>(m_recording.file(), m_survey);
    return *m_replayer;
}

// On a new device, each of the submit's draws is waited for by itself.
std::string Backend::findLostDraw(const DeviceLost& loss) {
    m_replayer.reset();
    DrawId draw = loss.first;
    try {
        for (; draw <= loss.last && loss.first != loss.last; ++draw) {
            replayer().runTo(draws()[draw].end, false);
            replayer().settle();
        }
    } catch (const DeviceLost&) { // NOLINT(bugprone-empty-catch): that is the draw
    }
    m_replayer.reset();
    return draw > loss.last
               ? "None of its draws does that when it runs by itself."
               : fmt::format("It is lost by draw {}, {}. The draws before it can be examined.",
                             numberOf(draw), draws()[draw].name);
}

void Backend::driving(const std::function<void(Replayer&)>& work) {
    try {
        work(replayer());
    } catch (const DeviceLost& loss) {
        throw std::runtime_error(
            fmt::format("the Vulkan device was lost in {}. {}", loss.what(), findLostDraw(loss)));
    }
}

Replayer& Backend::settledAt(std::size_t position) {
    driving([&](Replayer& replayer) {
        replayer.runTo(position);
        replayer.settle();
    });
    return replayer();
}

std::vector<player::MissingRead> Backend::missingReads() {
    return m_survey.missingReads;
}

void Backend::setExperiments(const std::vector<protocol::Experiment>& experiments) {
    if (!experiments.empty())
        player::refuseToExamine();
}

void Backend::checkShader(const protocol::Experiment& /*experiment*/) {
    player::refuseToExamine();
}

std::unique_ptr<player::AdviceRules> Backend::adviceRules(player::Findings& /*out*/) {
    player::refuseToExamine();
}

std::optional<protocol::Image> Backend::shownPicture(std::size_t frame, std::size_t position) {
    const ImagePlace& place = m_survey.pictures.at(frame);
    if (place.image.number == 0)
        return std::nullopt;
    return readImage(settledAt(position), m_catalog, place, ImageAspect::Color);
}

std::optional<protocol::Image> Backend::finalPicture(std::size_t frame) {
    const player::Frame& all = draws().frames[frame];
    if (all.record.whole() || all.lastDraw == 0)
        return shownPicture(frame, all.end);
    return pictureAfter(all.lastDraw);
}

void Backend::scramble(const ImagePlace& place) {
    const VkClearColorValue odd{{0.83F, 0.17F, 0.61F, 0.37F}};
    const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, place.mip, 1, place.layer, 1};
    Replayer& player = settledAt(0);
    if (ImageForm(m_catalog.image(place.image)).level(range.aspectMask, 0).format.channels.empty())
        return;
    player.gpu().call.CmdClearColorImage(player.work().commands(),
                                         player.objects().image(place.image),
                                         VK_IMAGE_LAYOUT_GENERAL, &odd, 1, &range);
    player.reloadAllNextTime();
}

std::vector<player::WrittenCheck> Backend::checkWritten(const player::Frame& frame) {
    std::vector<player::WrittenCheck> all;
    for (const auto& [position, wanted] : m_survey.checks) {
        if (position < frame.begin || position >= frame.end)
            continue;
        Replayer& player = settledAt(position);
        const bool isImage = wordOf(wanted.image) != 0;
        const Key key = isImage ? imageKey(wanted.image) : bufferKey(wanted.buffer);
        if (all.empty() || all.back().name != key.name())
            all.push_back({key.name(), true, !m_survey.resources.at(key).whole});
        try {
            std::vector<Piece> pieces;
            const std::uint64_t handle = player.objects()(key);
            const ImageForm form = isImage ? ImageForm(m_catalog.image(key)) : ImageForm();
            if (isImage)
                addPieces(pieces, form, wanted.aspect, wanted.mip, wanted.layer);
            all.back().same &=
                wanted.digest ==
                (isImage ? player.work().digest(handleOf<VkImage>(handle), form, pieces)
                         : player.work().digest(handleOf<VkBuffer>(handle), m_catalog[key].size));
        } catch (const Unavailable&) {
            all.back().same = false;
        }
    }
    return all;
}

player::ReplayReport Backend::replayFrame(const player::ReplayPlan& plan) {
    const player::Frame& frame = draws().frames[plan.frame];
    player::ReplayReport report;
    if (plan.afresh)
        invalidate();
    if (plan.scramblesStart && shownPicture(0, 0))
        scramble(m_survey.pictures[0]);
    if (plan.readsStart)
        report.start = shownPicture(0, 0);
    if (plan.checksWritten)
        report.written = checkWritten(frame);
    Replayer& player = settledAt(frame.end);
    report.picture = shownPicture(plan.frame, frame.end);
    if (plan.scramblesStart)
        invalidate();
    report.warnings.assign(player.stream().warnings.begin(), player.stream().warnings.end());
    report.doubts = m_survey.doubts;
    report.writesNoImage =
        std::ranges::none_of(m_survey.resources,
                             [](const auto& one) {
                                 return one.first.kind == VK_OBJECT_TYPE_IMAGE &&
                                        one.second.changes;
                             }) &&
        std::ranges::none_of(m_survey.pictures, [](auto& one) { return one.image.number != 0; });
    const Gpu& gpu = player.gpu();
    if (!gpu.isTheCaptured)
        report.doubts.push_back(fmt::format("The capture was taken on {}, and is replayed on {}{}. "
                                            "Drivers round and filter in their "
                                            "own ways.",
                                            recording().info().renderer, gpu.properties.deviceName,
                                            recording().info().renderer == gpu.properties.deviceName
                                                ? " with another driver"
                                                : ""));
    if (!gpu.lacks.empty())
        report.doubts.push_back(fmt::format("{} lacks what the program had enabled: {}.",
                                            gpu.properties.deviceName, fmt::join(gpu.lacks, ", ")));
    return report;
}

std::vector<TargetImage> Backend::shownAt(DrawId draw) {
    std::vector<TargetImage> all = targetsOf(m_recording.file(), m_survey, draw);
    if (draws()[draw].kind == player::DrawKind::Dispatch)
        for (const player::Binding& binding : m_bound.at(draw))
            if (const Key key = keyOf(binding.resource.value_or(player::ResourceId()));
                binding.writes && key.kind == VK_OBJECT_TYPE_IMAGE)
                all.push_back({fmt::format("color{}", all.size()),
                               {key, std::uint32_t(binding.mip.value_or(0)),
                                std::uint32_t(binding.layer.value_or(0))},
                               std::uint32_t(all.size())});
    return all;
}

protocol::Image Backend::pictureAfter(DrawId draw) {
    const std::size_t position = draws()[draw].end;
    const std::vector<TargetImage> targets = shownAt(draw);
    if (targets.empty())
        throw BadRequest(
            fmt::format("draw {} has no target. Choose another draw.", numberOf(draw)));
    const TargetImage& first = targets[0];
    if (const std::string why = View(*this, {position, draw}).whyUnknown(idOf(first.place.image));
        !why.empty())
        throw BadRequest(why);
    const ImageAspect usual =
        aspectMaskOf(m_catalog.image(first.place.image).format) == VK_IMAGE_ASPECT_COLOR_BIT
            ? ImageAspect::Color
            : ImageAspect::Depth;
    if (auto picture =
            readImage(settledAt(position), m_catalog, first.place, first.aspect.value_or(usual)))
        return std::move(*picture);
    throw BadRequest(
        fmt::format("this driver offers no way to read {}, the target of draw {}. Choose "
                    "another draw.",
                    first.place.image.name(), numberOf(draw)));
}

std::vector<player::Result> Backend::visit(std::span<const player::Moment> moments,
                                           const Visitor& visitor) {
    for (const player::Moment& moment : moments) {
        View view(*this, moment);
        visitor(moment, view);
    }
    return {};
}

std::vector<protocol::DrawBindings> Backend::drawBindings() {
    std::vector<protocol::DrawBindings> all;
    for (DrawId draw = 1; draw <= draws().count(); ++draw)
        all.push_back(m_recording.bindingsOf(draw));
    return all;
}

} // namespace stillframe::vk
