#include "wrappers/vk/backend/backend.h"

#include "player/device_loss.h"
#include "wrappers/vk/backend/debug/variant_runs.h"
#include "wrappers/vk/backend/inspect/images.h"
#include "wrappers/vk/backend/view.h"

#include <fmt/format.h>

namespace stillframe::vk {

using player::BadRequest;
using player::DrawId;
using player::numberOf;
using protocol::ImageAspect;

Replayer& Backend::replayer() {
    if (!m_replayer) {
        m_replayer = std::make_unique<Replayer>(m_recording.file(), m_survey);
        m_replayer->standIn = [this](std::size_t position) { return standIn(position); };
    }
    return *m_replayer;
}

Prober& Backend::prober() {
    if (!m_prober)
        m_prober = std::make_unique<Prober>(replayer(), m_recording.file(), m_survey);
    return *m_prober;
}

ImageHasher& Backend::hasher() {
    if (!m_hasher)
        m_hasher = std::make_unique<ImageHasher>(replayer());
    return *m_hasher;
}

void Backend::dropDevice() {
    m_prober.reset();
    m_hasher.reset();
    m_replayer.reset();
}

void Backend::invalidate() {
    lastFragments = {};
    replayer().invalidate();
}

Replayer& Backend::changingAt(std::size_t position) {
    lastFragments = {};
    settledAt(position).reloadAllNextTime();
    return replayer();
}

const Bytes* Backend::steadyBytes(Key buffer, std::size_t position) {
    constexpr std::size_t mostBytes = 64 << 20;
    const Survey::Fate& fate = m_survey.resources.at(buffer);
    const std::uint64_t size = m_catalog.buffer(buffer).size;
    if (fate.gpuWrites || fate.overlaps || size > mostBytes)
        return nullptr;
    const std::size_t submit = fate.changes ? std::ranges::upper_bound(m_survey.submits, position) -
                                                  m_survey.submits.begin()
                                            : 0;
    if (const auto known = m_steady.find(buffer);
        known != m_steady.end() && known->second.first == submit)
        return &known->second.second;
    std::size_t kept = 0;
    for (const auto& [key, one] : m_steady)
        kept += one.second.size();
    if (kept > 2 * mostBytes)
        m_steady.clear();
    Bytes bytes(size);
    if (!View(*this, {position}).read(idOf(buffer), 0, bytes))
        return nullptr;
    return &(m_steady[buffer] = {submit, std::move(bytes)}).second;
}

const std::vector<protocol::Shader>&
Backend::textsOf(const StageCode& stage, std::vector<protocol::Shader> (*make)(const StageCode&)) {
    std::vector<protocol::Shader>& known = m_texts[{stage.hash, stage.making.replaced}];
    return !known.empty() ? known : known = make(stage);
}

const Validation& Backend::validation() {
    replayer(); // which must be the one to get the buffers' addresses
    return m_validation ? *m_validation
                        : m_validation.emplace(validate(m_recording.file(), m_survey));
}

// On a new device, each of the submit's draws is waited for by itself. 0 if none loses it.
DrawId Backend::findLostDraw(const DeviceLost& loss) {
    dropDevice();
    DrawId draw = loss.first;
    try {
        for (; draw <= loss.last && loss.first != loss.last; ++draw) {
            replayer().runTo(draws()[draw].end, false);
            replayer().settle();
        }
    } catch (const DeviceLost&) { // NOLINT(bugprone-empty-catch): that is the draw
    }
    dropDevice();
    return draw > loss.last ? 0 : draw;
}

void Backend::driving(const std::function<void(Replayer&)>& work) {
    try {
        work(replayer());
    } catch (const DeviceLost& loss) {
        const DrawId draw = findLostDraw(loss);
        const std::string culprit =
            draw == 0
                ? "None of its draws does that when it runs by itself."
                : fmt::format("It is lost by draw {}, {}. The draws before it can be examined.",
                              numberOf(draw), draws()[draw].name);
        throw player::DeviceLoss(
            fmt::format("the Vulkan device was lost in {}. {}", loss.what(), culprit), draw);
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

std::optional<player::Target> Backend::window(std::size_t frame) {
    const ImagePlace& shown = m_survey.pictures.at(frame);
    if (shown.image.number == 0)
        return std::nullopt;
    const VkExtent3D size = ImageForm(m_catalog.image(shown.image)).level(0, shown.mip).size;
    return player::Target{.image = subresourceOf(shown),
                          .size = {int(size.width), int(size.height)},
                          .hasColor = true};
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

bool Backend::usesAtomics() try {
    for (const Survey::DrawPlace& place : m_survey.places)
        if (place.pipeline != 0)
            for (const auto& [id, stage] : m_states.pipeline(place.pipeline).stages)
                if (stage->uses().usesAtomics)
                    return true;
    return false;
} catch (const spirv::BadModule&) {
    return false;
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
    // Reading each shader takes time.
    if (std::ranges::any_of(report.written, [](auto& one) { return !one.same; }) && usesAtomics())
        report.doubts.emplace_back(
            "A shader has atomic operations, whose order may differ from run to run.");
    const auto isUncheckedColor = [&](const auto& one) {
        return one.first.kind == VK_OBJECT_TYPE_IMAGE && one.second.gpuWrites &&
               aspectMaskOf(m_catalog.image(one.first).format) == VK_IMAGE_ASPECT_COLOR_BIT &&
               std::ranges::count(report.written, one.first.name(), &player::WrittenCheck::name) ==
                   0;
    };
    report.writesNoColor =
        std::ranges::none_of(m_survey.resources, isUncheckedColor) &&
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

protocol::Image Backend::pictureAfter(DrawId draw) {
    const std::size_t position = draws()[draw].end;
    const std::vector<TargetImage> targets = View(*this, draws().before(draw)).targets();
    if (targets.empty())
        throw BadRequest(
            fmt::format("draw {} has no target. Choose another draw.", numberOf(draw)));
    const TargetImage& first = targets[0];
    if (m_experiments.all().empty())
        driving([&](Replayer& replayer) { replayer.approach(draw); });
    if (const std::string why = View(*this, {position, draw}).whyUnknown(idOf(first.place.image));
        !why.empty())
        throw BadRequest(why);
    if (auto picture = readImage(settledAt(position), m_catalog, first.place,
                                 first.aspect.value_or(ImageAspect::Color)))
        return std::move(*picture);
    throw BadRequest(
        fmt::format("this driver offers no way to read {}, the target of draw {}. Choose "
                    "another draw.",
                    first.place.image.name(), numberOf(draw)));
}

std::vector<player::Result> Backend::visit(std::span<const player::Moment> moments,
                                           const Visitor& visitor) {
    std::vector<player::Result> results;
    driving([&](Replayer&) {
        VariantRuns runs(*this);
        for (const player::Moment& moment : moments) {
            View view(*this, moment, &runs);
            visitor(moment, view);
        }
        results = runs.finish();
    });
    return results;
}

std::vector<std::uint64_t> Backend::takeHashes() {
    std::vector<std::uint64_t> all;
    driving([&](Replayer&) { all = hasher().take(); });
    return all;
}

std::vector<protocol::DrawBindings> Backend::drawBindings() {
    std::vector<protocol::DrawBindings> all;
    for (DrawId draw = 1; draw <= draws().count(); ++draw)
        all.push_back(m_recording.bindingsOf(draw));
    return all;
}

} // namespace stillframe::vk
