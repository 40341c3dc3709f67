#include "wrappers/gl/backend/inspect/whole_replay.h"

#include "wrappers/gl/backend/inspect/pictures.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/digests.h"

namespace stillframe::gl {
namespace {

using protocol::Image;

std::optional<std::uint64_t> replayedDigest(Replayer& replayer, const FrameEnding& ending,
                                            const ObjectKey& key) {
    player::reportActivity("checking what the frame wrote");
    Device& device = replayer.device();
    if (key.nameClass == NameClass::Surface) {
        const ScopeExit goBack([&, place = device.place()] { device.use(place); });
        device.use({ending.picture.context, key.name, key.name});
        return digestOfDepth(device.features(), device.surface(key.name));
    }
    const auto& contexts = replayer.file().layout().contexts;
    if (key.nameClass == NameClass::None || key.nameClass > NameClass::Renderbuffer ||
        std::ranges::count(contexts, key.scope, &ContextLayout::shareGroup) == 0)
        throw protocol::WireError("something that the frame wrote is of no known kind");
    const ScopedOwner owner(replayer, key);
    std::optional<std::uint64_t> digest;
    device.withHelper(
        0, [&](Blitter& blitter) { digest = digestOf(blitter, key.nameClass, owner.name()); });
    return digest;
}

std::vector<player::WrittenCheck> checkWritten(Replayer& replayer, const FrameEnding& ending) {
    std::vector<player::WrittenCheck> checks;
    for (const WrittenObject& object : ending.written) {
        const ObjectKey key{object.shareGroup, NameClass(object.nameClass), object.name};
        const std::optional<std::uint64_t> digest = replayedDigest(replayer, ending, key);
        if (!digest)
            continue;
        const bool window = key.nameClass == NameClass::Surface;
        checks.push_back({resourceId(replayer.file(), key) + (window ? " (depth)" : ""),
                          digest == object.digest ||
                              (window && depthDigestsAgree(*digest, object.digest,
                                                           replayer.device().surface(object.name))),
                          object.mayHoldGarbage});
    }
    return checks;
}

std::optional<Image> readStart(Device& device, std::uint32_t surface, bool scrambles) {
    std::optional<Image> image;
    const Size size = device.surfaceSize(surface);
    device.withHelper(surface, [&](Blitter& blitter) {
        image = readWindow(blitter.features(), size, GL_BACK);
        if (!image || !scrambles)
            return;
        flipRows(*image);
        for (std::uint8_t& value : image->pixels)
            value ^= 0x80;
        blitter.select({}, Aspect::Color);
        blitter.paint(size, -1, protocol::PixelFormat::Rgba8, image->pixels);
        image = readWindow(blitter.features(), size, GL_BACK);
    });
    return image;
}

} // namespace

player::ReplayReport replayWhole(Replayer& replayer, const player::ReplayPlan& plan) {
    const ScopeExit forget([&] {
        if (plan.scramblesStart)
            replayer.invalidate();
    });
    if (plan.afresh) {
        replayer.seek(0);
        replayer.seekAfter(0);
    }
    const FrameEnding& ending = replayer.file().ending(plan.frame);
    player::ReplayReport report;
    if (ending.picture.surface != 0 && plan.readsStart)
        report.start = readStart(replayer.device(), ending.picture.surface, plan.scramblesStart);
    report.picture = finalPicture(replayer, plan.frame);
    report.warnings = replayer.warnings().certain.all();
    report.doubts = replayer.warnings().ifPixelsDiffer.all();
    if (plan.checksWritten)
        report.written = checkWritten(replayer, ending);
    return report;
}

} // namespace stillframe::gl
