// FD: stepping through a shader (docs/shaders.md).
#include "base/text.h"
#include "protocol/forms/inspection_forms.h"
#include "protocol/forms/shader_forms.h"
#include "protocol/link/shader_messages.h"
#include "server/images/picture.h"
#include "server/images/texel_views.h"
#include "server/routes/routes.h"
#include "server/support/words.h"

#include <cmath>
#include <fmt/ranges.h>
#include <map>

namespace stillframe::server::routes {
namespace {

using protocol::ShaderInvocation;
using protocol::ShaderValues;

std::uint32_t numberIn(const Value& value) {
    return std::uint32_t(value.integer(0, UINT32_MAX));
}

ShaderInvocation runOfPrimitive(Request& request, const Value& stage) {
    using enum ShaderInvocation::Kind;
    const std::map<std::string, ShaderInvocation::Kind> kinds{
        {"gs", Geometry}, {"hs", Control}, {"ds", Evaluation}};
    const auto kind = kinds.find(base::lowerCase(stage.text()));
    if (kind == kinds.end())
        stage.reject("GS, HS or DS; the other arguments choose any other stage");
    for (const char* name : {"x", "y", "vertex", "fragment", "sample", "output"})
        if (request.argument(name))
            throw Error(Fault::BadValue,
                        "{} does not go with stage=. Give primitive=, invocation= and instance=.",
                        name);
    return {kind->second, request.number("primitive").value_or(0),
            request.number("invocation").value_or(0), 0, request.number("instance")};
}

ShaderInvocation chosenInvocation(Request& request) {
    if (const auto stage = request.argument("stage"))
        return runOfPrimitive(request, *stage);
    const auto vertex = request.number("vertex");
    const auto invocation = request.argument("invocation");
    const bool pixel = request.argument("x") || request.argument("y");
    if (int(pixel) + int(vertex.has_value()) + int(invocation.has_value()) != 1)
        throw Error(Fault::BadValue, "a trace is of one pixel, vertex or invocation. Give either "
                                     "x= and y=, or vertex=, or invocation=.");
    for (const char* name : {"fragment", "primitive", "sample", "output", "instance"})
        if (const bool ofVertex = name == std::string_view("instance");
            request.argument(name) && !(ofVertex ? vertex.has_value() : pixel))
            throw Error(Fault::BadValue, "{} goes only with {}. Leave it out.", name,
                        ofVertex ? "vertex=" : "x= and y=");
    if (vertex)
        return {ShaderInvocation::Kind::Vertex, *vertex, 0, 0, request.number("instance")};
    if (invocation) {
        std::vector<Value> parts = invocation->list();
        if (parts.empty() || parts.size() > 3)
            invocation->reject("a global id as X, X,Y or X,Y,Z");
        parts.resize(3, Value("invocation", "0"));
        return {ShaderInvocation::Kind::Compute, numberIn(parts[0]), numberIn(parts[1]),
                numberIn(parts[2])};
    }
    if (request.argument("fragment") && request.argument("primitive"))
        throw Error(Fault::BadValue, "fragment and primitive both choose the fragment. Give one.");
    return {.x = request.requiredNumber("x"),
            .y = request.requiredNumber("y"),
            .output = request.number("output").value_or(0),
            .fragment = request.number("fragment"),
            .primitive = request.number("primitive"),
            .sample = request.number("sample")};
}

ShaderValues valuesOf(Request& request) {
    return request.ask(protocol::GetShaderValues{{},
                                                 selectedDraw(request),
                                                 request.number("source").value_or(0),
                                                 request.requiredNumber("line", 1),
                                                 request.requiredArgument("name").text(),
                                                 request.number("turn", 1).value_or(0)});
}

struct Summary {
    std::optional<ValueRange> range; // of the finite values
    std::size_t pixels = 0;
    std::size_t notFinite = 0;
};

Summary summarise(const ShaderValues& values, std::size_t components) {
    Summary summary;
    for (std::size_t pixel = 0; pixel < values.reached.size(); ++pixel) {
        bool finite = true;
        for (std::size_t at = 0; at < components && values.reached[pixel] != 0; ++at) {
            const double value = protocol::channelValue(values.image, pixel, at);
            const ValueRange range = summary.range.value_or(ValueRange{value, value});
            if (std::isfinite(value))
                summary.range = {std::min(range.lowest, value), std::max(range.highest, value)};
            finite = finite && std::isfinite(value);
        }
        summary.pixels += values.reached[pixel];
        summary.notFinite += finite ? 0 : 1;
    }
    return summary;
}

// Empty for the range of the values themselves.
std::optional<ValueRange> wantedRange(Request& request) {
    const auto given = request.argument("range");
    if (!given)
        return ValueRange();
    if (sameName(given->text(), "auto"))
        return std::nullopt;
    const std::vector<Value> ends = given->list();
    if (ends.size() != 2 || ends[0].number(-1e300, 1e300) == ends[1].number(-1e300, 1e300))
        given->reject("auto, or two different numbers such as -1,1");
    return ValueRange{ends[0].number(-1e300, 1e300), ends[1].number(-1e300, 1e300)};
}

Reply valuesPicture(Request& request) {
    std::optional<ValueRange> range = wantedRange(request);
    const ShaderValues values = valuesOf(request);
    std::vector<std::size_t> channels{0, 1, 2};
    channels.resize(std::min<std::size_t>(values.components, 3));
    if (!range)
        range = summarise(values, channels.size()).range;
    if (!range || range->lowest == range->highest)
        range = ValueRange();
    protocol::Image picture = mapChannels(values.image, channels, *range, false);
    for (std::size_t pixel = 0; pixel < values.reached.size(); ++pixel)
        if (values.reached[pixel] == 0)
            std::fill_n(&picture.pixels[pixel * 4], 4, 0);
    return routing::pngReply(encodePng(picture, {.keepAlpha = true}));
}

void describeValues(Request& request, Element xml) {
    const ShaderValues values = valuesOf(request);
    const auto text = [&](double value) {
        return values.image.format == protocol::PixelFormat::RgbaFloat
                   ? protocol::numberText(value, true)
                   : fmt::to_string(std::int64_t(value));
    };
    const Summary summary = summarise(values, values.components);
    write(xml, protocol::ValuesSummary{values.type, summary.pixels, summary.notFinite,
                                       summary.range ? text(summary.range->lowest) : "",
                                       summary.range ? text(summary.range->highest) : "",
                                       values.warnings});
    if (!request.argument("x") && !request.argument("y"))
        return;
    const std::size_t pixel =
        request.requiredArgument("y").integer(0, values.image.height - 1) * values.image.width +
        request.requiredArgument("x").integer(0, values.image.width - 1);
    std::vector<std::string> parts;
    parts.reserve(values.components);
    for (std::size_t at = 0; at < values.components; ++at)
        parts.push_back(text(protocol::channelValue(values.image, pixel, at)));
    Element one =
        xml.add("Pixel").attribute("reached", routing::booleanText(values.reached[pixel]));
    if (values.reached[pixel] != 0)
        one.attribute("value", fmt::to_string(fmt::join(parts, ", ")));
}

} // namespace

void addShaderDebugger(Node& fd) {
    fd.xml(
          "ShaderTrace.xml", "Each step of the shader for one pixel, vertex or invocation",
          [](Request& request, Element xml) {
              const ShaderInvocation invocation = chosenInvocation(request);
              write(xml, request.ask(protocol::TraceShader{{}, selectedDraw(request), invocation}));
          })
        .withArguments({"x", "y", "fragment", "primitive", "sample", "output", "vertex", "instance",
                        "invocation", "stage"})
        .needing(Feature::ShaderDebugger);
    fd.command("ShaderValues.png", "A variable of the fragment shader, over the whole draw",
               valuesPicture)
        .withArguments({"line", "name", "source", "turn", "range"})
        .withTag("ShaderValuesPicture")
        .needing(Feature::ShaderDebugger);
    fd.xml("ShaderValues.xml", "That variable's range, and its value at a pixel", describeValues)
        .withArguments({"line", "name", "source", "turn", "x", "y"})
        .needing(Feature::ShaderDebugger);
    fd.xml("ShaderNaN.xml", "The lines that are first to make a NaN or an infinity in the draw",
           [](Request& request, Element xml) {
               write(xml, request.ask(protocol::FindNotFinite{{}, selectedDraw(request)}));
           })
        .needing(Feature::ShaderDebugger);
}

} // namespace stillframe::server::routes
