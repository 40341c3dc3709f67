#include "wrappers/gl/backend/inspect/fidelity.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/pictures.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/digests.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Fidelity;
using protocol::Image;

ObjectKey keyOf(const WrittenObject& object) {
    return {object.shareGroup, NameClass(object.nameClass), object.name};
}

// With the replay at the frame's end.
std::optional<std::uint64_t> replayedDigest(Replayer& replayer, const ObjectKey& key) {
    player::reportActivity("checking what the frame wrote");
    Device& device = replayer.device();
    if (key.nameClass == NameClass::Surface) {
        const ScopeExit goBack([&, place = device.place()] { device.use(place); });
        device.use({replayer.file().layout().picture.context, key.name, key.name});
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

void compareWritten(Replayer& replayer, Fidelity& fidelity) {
    for (const WrittenObject& object : replayer.file().written()) {
        const std::optional<std::uint64_t> digest = replayedDigest(replayer, keyOf(object));
        fidelity.checkedResources += digest ? 1 : 0;
        if (!digest || digest == object.digest ||
            (keyOf(object).nameClass == NameClass::Surface &&
             depthDigestsAgree(*digest, object.digest, replayer.device().surface(object.name))))
            continue;
        const std::string id = resourceId(replayer.file(), keyOf(object));
        if (object.mayHoldGarbage)
            fidelity.warnings.push_back(
                fmt::format("{} ends unlike the program's. It got its storage within the frame, so "
                            "parts that were never written may hold anything.",
                            id));
        else
            fidelity.differingResources.push_back(
                keyOf(object).nameClass == NameClass::Surface ? id + " (depth)" : id);
    }
}

void listMissing(Replayer& replayer, Fidelity& fidelity) {
    std::set<ObjectKey> told;
    for (const auto& [draw, key] : findMissingUses(replayer).reads) {
        if (!told.insert(key).second)
            continue;
        fidelity.missingResources.push_back(resourceId(replayer.file(), key));
        fidelity.warnings.push_back(
            fmt::format("Draw {} is not replayed truly, as {}", draw, whyLeftOut(replayer, key)));
    }
}

// With the replay at the frame's start. Rows from the bottom.
Bytes readStart(Replayer& replayer, std::uint32_t surface) {
    Bytes pixels;
    Device& device = replayer.device();
    device.withHelper(surface, [&](Blitter& blitter) {
        if (std::optional<Image> image =
                readWindow(blitter.features(), device.surfaceSize(surface), GL_BACK)) {
            flipRows(*image);
            pixels = std::move(image->pixels);
        }
    });
    return pixels;
}

// A window that ends as it began may have been drawn alike again, or not at all. Another replay,
// over other pixels, tells which.
bool isAllLeftOver(Replayer& replayer, Bytes start, Image replayed) {
    flipRows(replayed);
    if (start != replayed.pixels)
        return false;
    const std::uint32_t surface = replayer.file().layout().picture.surface;
    Device& device = replayer.device();
    for (std::uint8_t& value : start)
        value ^= 0x80;
    replayer.seek(0);
    replayer.seekAfter(0);
    device.withHelper(surface, [&](Blitter& blitter) {
        blitter.select({}, Aspect::Color);
        blitter.paint(device.surfaceSize(surface), -1, protocol::PixelFormat::Rgba8, start);
    });
    const ScopeExit forget([&] { replayer.invalidate(); });
    start = readStart(replayer, surface);
    Image end = finalPicture(replayer).value_or(Image());
    flipRows(end);
    return end.pixels == start;
}

} // namespace

Fidelity checkFidelity(Replayer& replayer, std::optional<Image>& unrepeated) {
    unrepeated.reset();
    const CaptureFile& file = replayer.file();
    const bool experimenting = !replayer.experiments().all().empty();
    replayer.seek(0);
    replayer.seekAfter(0);
    const std::uint32_t surface = file.layout().picture.surface;
    Bytes start = surface != 0 ? readStart(replayer, surface) : Bytes();
    const Image replayed = finalPicture(replayer).value_or(Image());
    Fidelity fidelity{std::nullopt, 0, replayer.device().driver(), file.info().warnings};
    const auto add = [&](const WarningList& list) {
        fidelity.warnings.insert(fidelity.warnings.end(), list.all().begin(), list.all().end());
    };
    add(replayer.warnings().certain);
    compareWritten(replayer, fidelity);
    listMissing(replayer, fidelity);
    if (const std::optional<Image> presented = file.presented()) {
        fidelity.totalPixels = presented->pixelCount();
        fidelity.differingPixels = countDifferingPixels(*presented, replayed);
    }
    if (fidelity.differingPixels == 0 && !experimenting && !start.empty() &&
        isAllLeftOver(replayer, std::move(start), replayed))
        fidelity.warnings.emplace_back(
            "The replay draws nothing to the window. All of its pixels were left over from before "
            "the frame, so that they match proves nothing.");
    if (fidelity.differingPixels.value_or(0) == 0 && fidelity.differingResources.empty())
        return fidelity;
    add(replayer.warnings().ifPixelsDiffer);
    replayer.seek(0);
    if (countDifferingPixels(replayed, finalPicture(replayer).value_or(Image())) != 0) {
        unrepeated = replayed;
        fidelity.warnings.emplace_back(
            "Two replays of the same calls differ from each other. The frame depends on values "
            "that OpenGL leaves undefined or on a race between shader invocations, or the "
            "driver's result depends on what it did before.");
    }
    return fidelity;
}

} // namespace stillframe::gl
