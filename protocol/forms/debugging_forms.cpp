#include "protocol/forms/debugging_forms.h"

#include <array>
#include <cmath>
#include <fmt/format.h>

namespace stillframe::protocol {
namespace {

constexpr std::array fates{"clipped", "culled",  "scissor", "discarded",
                           "alpha",   "stencil", "depth",   "passed"};
constexpr std::array experimentKinds{"shader", "off", "state", "uniform"};

Field channelField(double& value) {
    return decimal(value, channelText);
}

void describeColor(Form form, std::vector<double>& color) {
    constexpr std::array channels{"r", "g", "b", "a"};
    for (std::size_t at = 0; at < channels.size(); ++at) {
        std::optional<double> value = at < color.size() ? std::optional(color[at]) : std::nullopt;
        form.attribute(channels[at], Field::ifAny(value, channelField));
        if (form.reading() && value)
            color.push_back(*value);
    }
}

void describeOutputs(Form form, Fragment& fragment) {
    describe(form.child("Output"), fragment.output);
    describeColor(form.childIf(!fragment.secondOutput.empty(), "SecondOutput"),
                  fragment.secondOutput);
}

void describeEvent(Form form, PixelEvent& event) {
    static constexpr std::array whens{"at", "before", "after"};
    form.attribute("draw", event.draw)
        .attribute("result", oneOf(event.fate, fates))
        .attribute("call", event.call)
        .attribute("when", onlyIf(event.when != PixelEvent::When::At, oneOf(event.when, whens)));
    describe(form.child("Before"), event.before);
    // Only repeats what follows, for scripts.
    if (const Fragment* decisive = decisiveFragment(event)) {
        Fragment repeated = *decisive;
        describeOutputs(form, repeated);
    }
    describe(form.child("After"), event.after);
    describe(form, event.fragments);
    form.elements("Warning", event.warnings);
}

} // namespace

const char* nameOf(Fate fate) {
    return fates.at(std::size_t(fate));
}

const char* nameOf(Experiment::Kind kind) {
    return experimentKinds.at(std::size_t(kind));
}

std::string channelText(double value) {
    if (std::isnan(value))
        return "nan";
    return value == std::floor(value) && std::abs(value) < 1e10 ? fmt::to_string(value)
                                                                : fmt::to_string(float(value));
}

const Fragment* decisiveFragment(const PixelEvent& event) {
    const Fragment* decisive = nullptr;
    for (const Fragment& fragment : event.fragments)
        decisive = fragment.fate == event.fate ? &fragment : decisive;
    return decisive;
}

void describe(Form form, PixelValue& value) {
    describeColor(form, value.color);
    form.attribute("depth", Field::ifAny(value.depth, channelField))
        .attribute("stencil", value.stencil);
}

void describe(Form form, std::vector<Fragment>& fragments) {
    static constexpr std::array faces{"back", "front"};
    form.each("Fragment", fragments, [](Form one, Fragment& fragment) {
        one.attribute("result", oneOf(fragment.fate, fates))
            .attribute("primitive", fragment.primitive)
            .attribute("face", Field::ifAny(fragment.frontFacing,
                                            [](bool& front) { return oneOf(front, faces); }))
            .attribute("coverage", Field::ifAny(fragment.coverage, channelField));
        describeOutputs(one, fragment);
    });
}

void describe(Form form, PixelHistory& history) {
    form.required("Target").text(history.target);
    form.each("Event", history.events, describeEvent);
}

void describe(Form form, std::vector<Experiment>& experiments) {
    form.each("Experiment", experiments, [](Form one, Experiment& experiment) {
        one.text(experiment.value)
            .attribute("id", experiment.id)
            .attribute("kind", oneOf(experiment.kind, experimentKinds))
            .attribute("draw", experiment.firstDraw)
            .attribute("last", experiment.lastDraw)
            .attribute("name", experiment.name);
    });
}

void describe(Form form, std::vector<CallNote>& notes) {
    form.each("Call", notes, [](Form one, CallNote& note) {
        one.attribute("line", note.line)
            .attribute("draw", note.draw)
            .element("Text", note.call)
            .element("Error", unlessEmpty(note.error))
            .elements("Message", note.messages)
            .elements("Frame", note.stack);
    });
}

} // namespace stillframe::protocol
