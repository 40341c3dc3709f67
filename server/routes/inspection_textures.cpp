// FD: textures and targets, as pictures and as numbers.
#include "protocol/forms/inspection_forms.h"
#include "server/images/texel_views.h"
#include "server/routes/routes.h"
#include "server/support/words.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::server::routes {
namespace {

using protocol::GetTexels;
using protocol::Texels;

constexpr std::uint32_t maxListedSide = 256;
constexpr double largest = std::numeric_limits<double>::max();

GetTexels imageRequest(Request& request) {
    GetTexels wanted{{}, selectedDraw(request), request.text("id", "color")};
    if (const auto aspect = request.choice("aspect", {"color", "depth", "stencil"}))
        wanted.aspect = protocol::ImageAspect(*aspect);
    wanted.mip = request.number("mip");
    wanted.layer = request.number("layer");
    // A plus sign seldom survives in a URL.
    wanted.face = request.choice("face", {"px", "nx", "py", "ny", "pz", "nz"});
    wanted.sample = request.number("sample");
    return wanted;
}

protocol::Region pixelArguments(Request& request) {
    return {request.requiredNumber("x"), request.requiredNumber("y"), 1, 1};
}

std::vector<std::size_t> channelsArgument(Request& request) {
    const auto given = request.argument("channels");
    if (!given)
        return request.flag("alpha") ? std::vector<std::size_t>{0, 1, 2, 3}
                                     : std::vector<std::size_t>{0, 1, 2};
    std::vector<std::size_t> channels;
    for (const char letter : given->text())
        channels.push_back(std::string_view("rRgGbBaA").find(letter) / 2);
    if (channels.empty() || std::ranges::max(channels) > 3)
        given->reject("some of the letters r, g, b and a");
    return channels;
}

// Empty for `auto`.
std::optional<ValueRange> rangeArgument(Request& request, std::optional<ValueRange> otherwise) {
    const auto given = request.argument("range");
    if (!given)
        return otherwise;
    if (sameName(given->text(), "auto"))
        return std::nullopt;
    const std::vector<Value> ends = given->list();
    const auto end = [&](std::size_t at) { return ends[at].number(-largest, largest); };
    if (ends.size() != 2 || end(0) >= end(1))
        given->reject("auto, or the lowest and the highest value, such as 0.9,1");
    return ValueRange{end(0), end(1)};
}

protocol::Image mappedPicture(Request& request) {
    const std::vector<std::size_t> channels = channelsArgument(request);
    const protocol::Image image = request.ask(imageRequest(request)).image;
    const bool integers = image.format >= protocol::PixelFormat::RgbaInt;
    std::optional<ValueRange> range = rangeArgument(request, ValueRange{0, integers ? 255.0 : 1});
    if (!range)
        range = finiteRange(image, channels);
    return mapChannels(image, channels, range.value_or(ValueRange()), request.flag("flip"));
}

void summary(Request& request, Element xml) {
    const std::size_t bins = request.number("bins", 1, 65536).value_or(256);
    const std::optional<ValueRange> wanted = rangeArgument(request, std::nullopt);
    const Texels texels = request.ask(imageRequest(request));
    const bool single = texels.image.format < protocol::PixelFormat::RgbaInt;
    const auto text = [&](double value) { return protocol::numberText(value, single); };
    writeHeading(xml, texels);
    std::size_t channel = 0;
    for (const char* name : channelNames(texels)) {
        const std::optional<ValueRange> found = finiteRange(texels.image, {channel});
        const ValueRange range = wanted.value_or(found.value_or(ValueRange()));
        const Histogram histogram = histogramOf(texels.image, channel++, range, bins);
        Element element = xml.add("Channel").attribute("name", name);
        if (found)
            element.attribute("min", text(found->lowest))
                .attribute("max", text(found->highest))
                .attribute("mean", text(histogram.mean));
        element.attribute("nan", std::to_string(histogram.nans))
            .attribute("infinite", std::to_string(histogram.infinities));
        element.add("Histogram", fmt::to_string(fmt::join(histogram.bins, " ")))
            .attribute("from", text(range.lowest))
            .attribute("to", text(range.highest));
    }
}

void listTexels(Request& request, Element xml) {
    GetTexels wanted = imageRequest(request);
    wanted.region = pixelArguments(request);
    wanted.region.width = request.number("width", 1, maxListedSide).value_or(1);
    wanted.region.height = request.number("height", 1, maxListedSide).value_or(1);
    const Texels texels = request.ask(wanted);
    writeHeading(xml, texels);
    for (std::size_t at = 0; at < texels.image.pixelCount(); ++at)
        writeChannels(
            xml.add("Texel")
                .attribute("x", std::to_string(wanted.region.x + at % texels.image.width))
                .attribute("y", std::to_string(wanted.region.y + at / texels.image.width)),
            texels, at);
}

void pixel(Request& request, Element xml) {
    GetTexels wanted{{}, selectedDraw(request)};
    wanted.region = pixelArguments(request);
    wanted.sample = request.number("sample");
    const auto target = request.number("target");
    Element element = xml.add("Pixel");
    bool found = false;
    for (const std::string& slot :
         {"color" + (target ? std::to_string(*target) : ""), {"depth"}, {"stencil"}}) {
        wanted.resource = slot;
        wanted.optional = !target || !slot.starts_with("color");
        const Texels texels = request.ask(wanted);
        found = found || !texels.resource.empty();
        if (found && wanted.under.empty())
            wanted.under = slot;
        if (texels.image.pixelCount() != 0)
            writeChannels(element, texels, 0);
        else if (!texels.unreadable.empty())
            xml.add("Note", texels.unreadable);
    }
    if (!found)
        throw Error(Fault::BadValue, "no target is bound at draw {}. Choose another draw.",
                    wanted.draw);
}

} // namespace

void addTextures(Node& fd, const launch::Wrapper& wrapper) {
    const std::vector<std::string> image{"id", "aspect", "mip", "layer", "face", "sample"};
    addPicture(fd, "Texture.png", "Any texture or target", mappedPicture)
        .withTag("TexturePicture")
        .withArguments(image)
        .withArguments({"channels", "range", "flip"});
    const auto exr = [](Request& request) {
        return Reply{"image/x-exr", encodeExr(request.ask(imageRequest(request)))};
    };
    fd.command("Texture.exr", "Its exact values", exr).withTag("TextureExr").withArguments(image);
    fd.xml("Texture.xml", "Its minimum, maximum and histogram", summary)
        .withArguments(image)
        .withArguments({"bins", "range"});
    fd.xml("Texels.xml", "Some of its texels", listTexels)
        .withArguments(image)
        .withArguments({"x", "y", "width", "height"});
    fd.xml("Pixel.xml", "The colour, depth and stencil of one pixel", pixel)
        .withArguments({"x", "y", "sample", "target"});
    if (wrapper.capabilities.features.contains(Feature::SingleSamples))
        return;
    for (routing::Command& command : fd.commands)
        std::erase(command.arguments, "sample");
    fd.lacks.push_back({"sample", explainLack(Feature::SingleSamples, wrapper.api)});
}

} // namespace stillframe::server::routes
