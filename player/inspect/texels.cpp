// Finds the image that a request names, and says what exists when it names none.
#include "base/text.h"
#include "player/inspect/questions.h"
#include "player/player_loop.h"

#include <fmt/ranges.h>

namespace stillframe::player {
namespace {

using protocol::GetTexels;
using protocol::Image;
using protocol::PixelFormat;

constexpr std::array aspectNames{"color", "depth", "stencil"};

std::string choices(const std::vector<int>& numbers) {
    if (numbers.size() > 1 && numbers.back() - numbers.front() + 1 == std::ssize(numbers))
        return fmt::format("a number from {} to {}", numbers.front(), numbers.back());
    return fmt::format("{}", fmt::join(numbers, " or "));
}

// Fills in what the attachment decides. Empty if there is no such target, and that is allowed.
std::optional<Subresource> findTarget(View& view, GetTexels& request) {
    const std::string wanted = base::lowerCase(request.resource);
    std::vector<std::string> slots;
    for (const NamedImage& target : view.namedImages()) {
        slots.push_back(target.slot);
        if (base::lowerCase(target.slot) != wanted &&
            (wanted != "color" || !target.slot.starts_with(wanted)))
            continue;
        if (!request.aspect)
            request.aspect = target.aspect;
        if (!request.mip)
            request.mip = target.image.mip;
        if (!request.layer && !request.face)
            request.layer = target.image.layer;
        return target.image;
    }
    if (request.optional)
        return std::nullopt;
    throw BadRequest(
        fmt::format("draw {} has no target '{}'. Give {}an id from FD/Resources.xml, "
                    "such as texture:1.",
                    numberOf(request.draw), request.resource,
                    slots.empty() ? "" : fmt::format("{}, or ", fmt::join(slots, ", "))));
}

const ImageLevel& findLevel(const ImageShape& shape, const std::string& id,
                            std::optional<std::uint32_t> mip) {
    if (shape.showsBuffer)
        throw BadRequest(id + " only shows a buffer. Read that with FD/Buffer.xml.");
    if (shape.levels.empty())
        throw BadRequest(id + " has no image at that draw. Choose a later draw.");
    std::vector<int> numbers;
    for (const ImageLevel& level : shape.levels) {
        if (!mip || *mip == std::uint32_t(level.mip))
            return level;
        numbers.push_back(level.mip);
    }
    throw BadRequest(
        fmt::format("{} has no mip {}. Give {}.", id, mip.value_or(0), choices(numbers)));
}

int findLayer(const ImageShape& shape, const ImageLevel& level, const std::string& id,
              const GetTexels& request) {
    if (request.face && !shape.cube)
        throw BadRequest(id + " is no cube map. Leave out the face.");
    const std::uint64_t given = request.layer.value_or(request.face ? 0 : level.layers.at(0));
    const std::uint64_t layer = request.face ? given * 6 + *request.face : given;
    if (layer <= INT32_MAX && std::ranges::binary_search(level.layers, int(layer)))
        return int(layer);
    if (request.face && given != 0)
        throw BadRequest(fmt::format("{} has no cube {}. With a face, give a layer from 0 to {}.",
                                     id, given, level.layers.back() / 6));
    throw BadRequest(fmt::format("mip {} of {} has no layer {}. Give {}.", level.mip, id, layer,
                                 choices(level.layers)));
}

ImageAspect findAspect(const ImageLevel& level, const std::string& id, const GetTexels& request) {
    std::vector<const char*> names;
    for (const ImageAspect aspect : level.aspects) {
        if (request.aspect.value_or(aspect) == aspect)
            return aspect;
        names.push_back(aspectNames.at(std::size_t(aspect)));
    }
    throw BadRequest(fmt::format("{} has no such aspect. Give {}.", id, fmt::join(names, " or ")));
}

int heightOfTarget(View& view, DrawId draw, const std::string& slot) {
    GetTexels request{{}, draw, slot};
    const Subresource image = findTarget(view, request).value_or(Subresource());
    return findLevel(view.shapeOf(image.resource), slot, request.mip).size.height;
}

Image meanOf(const std::vector<Image>& samples) {
    Image mean{samples[0].width, samples[0].height, PixelFormat::RgbaFloat};
    mean.pixels.resize(mean.pixelCount() * 4 * sizeof(float));
    for (std::size_t at = 0; at < mean.pixelCount() * 4; ++at) {
        double sum = 0;
        for (const Image& sample : samples)
            sum += protocol::channelValue(sample, at / 4, at % 4);
        const auto value = float(sum / double(samples.size()));
        std::memcpy(&mean.pixels[at * sizeof value], &value, sizeof value);
    }
    return mean;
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

// Or else it says why they are unreadable.
void addValues(protocol::Texels& texels, View& view, const Subresource& image,
               const protocol::Region& region) {
    std::vector<Image> samples =
        view.read(image, texels.aspect, texels.sample ? Reading::EachSample : Reading::Resolved)
            .samples;
    if (samples.empty() || (texels.sample && samples.size() < texels.samples)) {
        texels.unreadable = fmt::format(
            "this driver offers no way to read {}the {} of {} ({}). {}",
            samples.empty() ? "" : "single samples of ", aspectNames.at(std::size_t(texels.aspect)),
            texels.resource, texels.format,
            samples.empty() ? "Open the capture on another driver." : "Leave out the sample.");
        return;
    }
    for (Image& sample : samples)
        sample = crop(sample, region);
    // Depths and integers have no meaningful mean.
    const bool blends =
        texels.aspect == ImageAspect::Color && samples[0].format < PixelFormat::RgbaInt;
    if (!texels.sample && (texels.samples == 1 || (samples.size() > 1 && !blends)))
        texels.sample = 0;
    texels.image = texels.sample || samples.size() == 1
                       ? std::move(samples.at(texels.sample.value_or(0)))
                       : meanOf(samples);
}

protocol::Texels texelsIn(Backend& backend, View& view, GetTexels request) {
    std::optional<Subresource> image =
        request.resource.find(':') == std::string::npos
            ? findTarget(view, request)
            : Subresource{findResource(backend, view, request.resource, ResourceKind::Image)};
    if (!image)
        return {};
    const std::string id = backend.nameOf(image->resource);
    const std::string whyUnknown = view.whyUnknown(image->resource);
    const ImageShape shape = view.shapeOf(image->resource);
    if (shape.levels.empty() && !whyUnknown.empty())
        throw BadRequest(whyUnknown);
    const ImageLevel& level = findLevel(shape, id, request.mip);
    image->mip = level.mip;
    image->layer = findLayer(shape, level, id, request);
    protocol::Texels texels{id,
                            level.format,
                            findAspect(level, id, request),
                            std::uint32_t(image->mip),
                            std::uint32_t(image->layer),
                            std::uint32_t(level.samples),
                            request.sample,
                            std::uint32_t(level.size.width),
                            std::uint32_t(level.size.height)};
    if (request.sample.value_or(0) >= texels.samples)
        throw BadRequest(fmt::format("{} has no sample {}. Give a number from 0 to {}.", id,
                                     request.sample.value_or(0), texels.samples - 1));
    // Targets are laid over each other at their first rows.
    if (!request.under.empty() && backend.rowsFromBottom())
        request.region.y += texels.height - heightOfTarget(view, request.draw, request.under);
    if (request.region.x >= texels.width || request.region.y >= texels.height) {
        if (!request.under.empty())
            return texels;
        throw BadRequest(
            fmt::format("{} has no pixel ({}, {}). Give x from 0 to {} and y from 0 to {}.", id,
                        request.region.x, request.region.y, texels.width - 1, texels.height - 1));
    }
    texels.unreadable = whyUnknown;
    if (whyUnknown.empty())
        addValues(texels, view, *image, request.region);
    if (!texels.unreadable.empty() && !request.optional)
        throw BadRequest(texels.unreadable);
    return texels;
}

} // namespace

protocol::Texels readTexels(Backend& backend, const GetTexels& request) {
    return backend.at(backend.draws().after(request.draw),
                      [&](View& view) { return texelsIn(backend, view, request); });
}

Image pictureAfter(Backend& backend, DrawId draw) {
    if (backend.draws()[draw].kind == DrawKind::ClearTexture)
        return readTexels(backend, {{}, draw, "cleared"}).image;
    return backend.pictureAfter(draw);
}

} // namespace stillframe::player
