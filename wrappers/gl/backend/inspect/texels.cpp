// Finds the image that a request names, and says what exists when it names none.
#include "wrappers/gl/backend/inspect/texels.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/bindings.h"
#include "wrappers/gl/backend/inspect/missing.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using player::BadRequest;
using protocol::GetTexels;
using protocol::Image;
using protocol::PixelFormat;

constexpr std::array aspectNames{"color", "depth", "stencil"};

std::string choices(const std::vector<GLint>& numbers) {
    if (numbers.size() > 1 && numbers.back() - numbers.front() + 1 == std::ssize(numbers))
        return fmt::format("a number from {} to {}", numbers.front(), numbers.back());
    return fmt::format("{}", fmt::join(numbers, " or "));
}

// Fills in what the attachment decides. Empty if there is no such target, and that is allowed.
std::optional<ObjectKey> findTarget(Replayer& replayer, GetTexels& request) {
    const DrawSpan& span = replayer.file().draw(request.draw);
    std::vector<Binding> targets;
    addTargetBindings(targets, replayer,
                      request.draw == 0 ? std::nullopt
                                        : std::optional(replayer.file().calls()[span.begin]));
    std::string wanted = request.resource;
    std::ranges::transform(wanted, wanted.begin(), [](unsigned char c) { return std::tolower(c); });
    std::vector<std::string> slots;
    for (const Binding& target : targets) {
        slots.push_back(target.slot);
        if (strcasecmp(target.slot.c_str(), wanted.c_str()) != 0 &&
            (wanted != "color" || !target.slot.starts_with(wanted)))
            continue;
        if (!request.aspect && target.slot.ends_with("epth"))
            request.aspect = protocol::ImageAspect::Depth;
        if (!request.aspect && target.slot.ends_with("tencil"))
            request.aspect = protocol::ImageAspect::Stencil;
        if (!request.mip)
            request.mip = target.level;
        if (!request.layer && !request.face)
            request.layer = target.layer;
        return target.resource;
    }
    if (request.optional)
        return std::nullopt;
    throw BadRequest(
        fmt::format("draw {} has no target '{}'. Give {}an id from FD/Resources.xml, "
                    "such as texture:1.",
                    request.draw, request.resource,
                    slots.empty() ? "" : fmt::format("{}, or ", fmt::join(slots, ", "))));
}

const MipLevel& findLevel(const ImageObject& object, const std::string& id,
                          std::optional<std::uint32_t> mip) {
    if (object.target == GL_TEXTURE_BUFFER)
        throw BadRequest(id + " only shows a buffer. Read that with FD/Buffer.xml.");
    if (object.levels.empty())
        throw BadRequest(id + " has no image at that draw. Choose a later draw.");
    std::vector<GLint> numbers;
    for (const MipLevel& level : object.levels) {
        if (!mip || *mip == GLuint(level.number))
            return level;
        numbers.push_back(level.number);
    }
    throw BadRequest(
        fmt::format("{} has no mip {}. Give {}.", id, mip.value_or(0), choices(numbers)));
}

GLint findLayer(const ImageObject& object, const MipLevel& level, const std::string& id,
                const GetTexels& request) {
    if (request.face && !object.isCube())
        throw BadRequest(id + " is no cube map. Leave out the face.");
    const std::uint64_t given = request.layer.value_or(request.face ? 0 : level.layers.at(0));
    const std::uint64_t layer = request.face ? given * 6 + *request.face : given;
    if (layer <= INT32_MAX && std::ranges::binary_search(level.layers, GLint(layer)))
        return GLint(layer);
    if (request.face && given != 0)
        throw BadRequest(fmt::format("{} has no cube {}. With a face, give a layer from 0 to {}.",
                                     id, given, level.layers.back() / 6));
    throw BadRequest(fmt::format("mip {} of {} has no layer {}. Give {}.", level.number, id, layer,
                                 choices(level.layers)));
}

Aspect findAspect(const MipLevel& level, const std::string& id, const GetTexels& request) {
    std::vector<const char*> names;
    for (const Aspect aspect : level.aspects) {
        if (!request.aspect || int(*request.aspect) == int(aspect))
            return aspect;
        names.push_back(aspectNames.at(std::size_t(aspect)));
    }
    throw BadRequest(fmt::format("{} has no such aspect. Give {}.", id, fmt::join(names, " or ")));
}

GLuint heightOfTarget(Replayer& replayer, std::uint32_t draw, const std::string& slot) {
    GetTexels request{{}, draw, slot};
    const ObjectKey key = findTarget(replayer, request).value_or(ObjectKey());
    const ImageObject object =
        describeImageObject(replayer, key, ScopedOwner(replayer, key).name());
    return findLevel(object, slot, request.mip).format.size.height;
}

Image meanOf(const std::vector<Image>& samples) {
    std::vector<float> mean(samples[0].pixelCount() * 4);
    for (std::size_t at = 0; at < mean.size(); ++at) {
        double sum = 0;
        for (const Image& sample : samples)
            sum += protocol::channelValue(sample, at / 4, at % 4);
        mean[at] = float(sum / double(samples.size()));
    }
    const ByteView bytes = bytesOf(mean);
    return {
        samples[0].width, samples[0].height, PixelFormat::RgbaFloat, {bytes.begin(), bytes.end()}};
}

Image crop(const Image& image, const protocol::Region& region) {
    Image part{std::min(region.width, image.width - region.x),
               std::min(region.height, image.height - region.y), image.format};
    const std::size_t size = bytesPerPixel(image.format);
    for (std::size_t y = region.y; y < region.y + part.height; ++y) {
        const std::uint8_t* row = &image.pixels[(y * image.width + region.x) * size];
        part.pixels.insert(part.pixels.end(), row, row + part.width * size);
    }
    return part;
}

} // namespace

protocol::Texels readTexels(Replayer& replayer, const GetTexels& asked) {
    GetTexels request = asked;
    replayer.seekAfter(request.draw);
    leaveList(replayer);
    const std::optional<ObjectKey> key =
        request.resource.find(':') == std::string::npos
            ? findTarget(replayer, request)
            : findResource(replayer, request.resource,
                           {NameClass::Surface, NameClass::Texture, NameClass::Renderbuffer});
    if (!key)
        return {};
    const std::string id = resourceId(replayer.file(), *key);
    const std::string whyUnknown = whyUnknownAfter(replayer, *key, request.draw);
    const ScopedOwner owner(replayer, *key);
    const ImageObject object = describeImageObject(replayer, *key, owner.name());
    if (object.levels.empty() && !whyUnknown.empty())
        throw BadRequest(whyUnknown);
    const MipLevel& level = findLevel(object, id, request.mip);
    const GLint layer = findLayer(object, level, id, request);
    const Aspect aspect = findAspect(level, id, request);
    protocol::Texels texels{id,
                            level.formatName,
                            protocol::ImageAspect(aspect),
                            GLuint(level.number),
                            GLuint(layer),
                            GLuint(std::max(level.format.samples, 1)),
                            request.sample,
                            GLuint(level.format.size.width),
                            GLuint(level.format.size.height)};
    if (request.sample.value_or(0) >= texels.samples)
        throw BadRequest(fmt::format("{} has no sample {}. Give a number from 0 to {}.", id,
                                     request.sample.value_or(0), texels.samples - 1));
    if (!request.under.empty()) {
        // Targets are laid over each other at their bottom left corners.
        request.region.y += texels.height - heightOfTarget(replayer, request.draw, request.under);
        if (request.region.x >= texels.width || request.region.y >= texels.height)
            return texels;
    }
    if (request.region.x >= texels.width || request.region.y >= texels.height)
        throw BadRequest(
            fmt::format("{} has no pixel ({}, {}). Give x from 0 to {} and y from 0 to {}.", id,
                        request.region.x, request.region.y, texels.width - 1, texels.height - 1));

    if (!whyUnknown.empty()) {
        texels.unreadable = whyUnknown;
        return request.optional ? texels : throw BadRequest(texels.unreadable);
    }
    std::vector<Image> samples =
        readSamples(replayer, object, level, layer, aspect, !request.sample);
    if (samples.empty()) {
        texels.unreadable = fmt::format("this driver offers no way to read the {} of {} ({}). Open "
                                        "the capture on another driver.",
                                        aspectNames.at(std::size_t(aspect)), id, level.formatName);
        return request.optional ? texels : throw BadRequest(texels.unreadable);
    }
    for (Image& sample : samples)
        sample = crop(sample, request.region);
    // Depths and integers have no meaningful mean.
    const bool blends = aspect == Aspect::Color && samples[0].format < PixelFormat::RgbaInt;
    if (!texels.sample && (texels.samples == 1 || (samples.size() > 1 && !blends)))
        texels.sample = 0;
    texels.image = texels.sample || samples.size() == 1
                       ? std::move(samples.at(texels.sample.value_or(0)))
                       : meanOf(samples);
    return texels;
}

} // namespace stillframe::gl
