#include "protocol/forms/debugging_forms.h"

#include <array>
#include <cmath>
#include <fmt/format.h>

namespace stillframe::protocol {
namespace {

const char* nameOf(Fate fate) {
    constexpr std::array names{"clipped", "culled",  "scissor", "discarded",
                               "alpha",   "stencil", "depth",   "passed"};
    return names.at(std::size_t(fate));
}

// A float without the digits that widening it would add; an integer with all of its own.
std::string numberText(double value) {
    if (std::isnan(value))
        return "nan";
    return value == std::floor(value) && std::abs(value) < 1e10 ? fmt::to_string(value)
                                                                : fmt::to_string(float(value));
}

void write(Element parent, const char* tag, const PixelValue& value) {
    constexpr std::array channels{"r", "g", "b", "a"};
    Element element = parent.add(tag);
    for (std::size_t channel = 0; channel < value.color.size(); ++channel)
        element.attribute(channels.at(channel), numberText(value.color[channel]));
    if (value.depth)
        element.attribute("depth", numberText(*value.depth));
    if (value.stencil)
        element.attribute("stencil", std::to_string(*value.stencil));
}

void writeOutputs(Element parent, const Fragment& fragment) {
    write(parent, "Output", fragment.output);
    if (!fragment.secondOutput.empty())
        write(parent, "SecondOutput", {fragment.secondOutput});
}

void write(Element parent, const PixelEvent& event) {
    Element element = parent.add("Event");
    element.attribute("draw", std::to_string(event.draw))
        .attribute("result", nameOf(event.fate))
        .attribute("call", event.call);
    if (event.when != PixelEvent::When::At)
        element.attribute("when", event.when == PixelEvent::When::Before ? "before" : "after");
    write(element, "Before", event.before);
    const Fragment* decisive = nullptr;
    for (const Fragment& fragment : event.fragments)
        decisive = fragment.fate == event.fate ? &fragment : decisive;
    if (decisive != nullptr)
        writeOutputs(element, *decisive);
    write(element, "After", event.after);
    for (const Fragment& fragment : event.fragments)
        protocol::write(element, fragment);
    for (const std::string& warning : event.warnings)
        element.add("Warning", warning);
}

} // namespace

void write(Element parent, const Fragment& fragment) {
    Element element = parent.add("Fragment").attribute("result", nameOf(fragment.fate));
    if (fragment.primitive)
        element.attribute("primitive", std::to_string(*fragment.primitive));
    if (fragment.frontFacing)
        element.attribute("face", *fragment.frontFacing ? "front" : "back");
    if (fragment.coverage)
        element.attribute("coverage", numberText(*fragment.coverage));
    writeOutputs(element, fragment);
}

void write(Element parent, const Experiment& experiment) {
    constexpr std::array kinds{"shader", "off", "state", "uniform"};
    parent.add("Experiment", experiment.value)
        .attribute("id", std::to_string(experiment.id))
        .attribute("kind", kinds.at(std::size_t(experiment.kind)))
        .attribute("draw", std::to_string(experiment.firstDraw))
        .attribute("last", std::to_string(experiment.lastDraw))
        .attribute("name", experiment.name);
}

void write(Element parent, const PixelHistory& history) {
    parent.add("Target", history.target);
    for (const PixelEvent& event : history.events)
        write(parent, event);
}

void write(Element parent, const CallNote& note) {
    Element element = parent.add("Call");
    element.attribute("line", std::to_string(note.line))
        .attribute("draw", std::to_string(note.draw));
    element.add("Text", note.call);
    if (!note.error.empty())
        element.add("Error", note.error);
    for (const std::string& message : note.messages)
        element.add("Message", message);
    for (const std::string& frame : note.stack)
        element.add("Frame", frame);
}

} // namespace stillframe::protocol
