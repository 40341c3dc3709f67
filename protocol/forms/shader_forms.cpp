#include "protocol/forms/shader_forms.h"

#include "protocol/forms/debugging_forms.h"

#include <array>
#include <fmt/ranges.h>

namespace stillframe::protocol {
namespace {

using std::to_string;

const char* nameOf(Match match) {
    constexpr std::array names{"equal", "close", "unchecked", "differs"};
    return names.at(std::size_t(match));
}

void write(Element parent, const std::vector<ShaderVariable>& variables) {
    for (const ShaderVariable& variable : variables) {
        Element element = parent.add("Variable")
                              .attribute("name", variable.name)
                              .attribute("type", variable.type)
                              .attribute("value", variable.value);
        if (variable.local != 0)
            element.attribute("local", to_string(variable.local));
        write(element, variable.parts);
    }
}

void write(Element parent, const ShaderStep& step) {
    constexpr std::array kinds{"statement", "call", "return", "discard", "test", "loop-cut"};
    Element element = parent.add("Step").attribute("line", to_string(step.line));
    if (step.source != 0)
        element.attribute("source", to_string(step.source));
    element.attribute("kind", kinds.at(std::size_t(step.kind)))
        .attribute("function", step.function)
        .attribute("depth", to_string(step.depth));
    if (step.caller)
        element.attribute("caller", to_string(*step.caller));
    if (!step.condition.empty())
        element.attribute("condition", step.condition);
    if (!step.forgotten.empty())
        element.attribute("forgets", fmt::to_string(fmt::join(step.forgotten, " ")));
    write(element, step.set);
}

// As the arguments that trace it.
void write(Element element, const ShaderInvocation& one) {
    if (one.kind == ShaderInvocation::Kind::Fragment)
        element.attribute("x", to_string(one.x)).attribute("y", to_string(one.y));
    else if (one.kind == ShaderInvocation::Kind::Vertex)
        element.attribute("vertex", to_string(one.x));
    else
        element.attribute("invocation", fmt::format("{},{},{}", one.x, one.y, one.z));
}

} // namespace

void write(Element parent, const ShaderTrace& trace) {
    constexpr std::array endings{"finished", "discarded", "cut"};
    Element summary = parent.add("Trace")
                          .attribute("stage", trace.stage)
                          .attribute("steps", to_string(trace.steps.size()))
                          .attribute("end", endings.at(std::size_t(trace.ending)));
    if (trace.fragment)
        summary.attribute("fragment", to_string(*trace.fragment));
    if (trace.sample)
        summary.attribute("sample", to_string(*trace.sample))
            .attribute("samples", to_string(trace.samples));
    Element check = parent.add("Check").attribute("result", nameOf(trace.match));
    for (const ComparedOutput& one : trace.compared)
        check.add("Output")
            .attribute("name", one.name)
            .attribute("result", nameOf(one.match))
            .attribute("traced", one.traced)
            .attribute("real", one.real);
    for (const std::string& warning : trace.warnings)
        parent.add("Warning", warning);
    if (trace.notFinite)
        parent.add("NotFinite")
            .attribute("line", to_string(trace.steps.at(trace.notFinite->step).line))
            .attribute("step", to_string(trace.notFinite->step))
            .attribute("name", trace.notFinite->name);
    for (const Fragment& fragment : trace.fragments)
        write(parent, fragment);
    for (const std::string& source : trace.sources)
        parent.add("Source", source);
    write(parent.add("Inputs"), trace.inputs);
    write(parent.add("Uniforms"), trace.uniforms);
    for (const ShaderStep& step : trace.steps)
        write(parent, step);
    write(parent.add("Outputs"), trace.outputs);
}

void write(Element parent, const NotFiniteLines& found) {
    for (const NotFiniteLine& one : found.lines) {
        Element element = parent.add("NotFinite")
                              .attribute("stage", one.stage)
                              .attribute("line", to_string(one.line))
                              .attribute("count", to_string(one.count));
        if (one.source != 0)
            element.attribute("source", to_string(one.source));
        if (one.example)
            write(element, *one.example);
    }
    for (const std::string& warning : found.warnings)
        parent.add("Warning", warning);
}

} // namespace stillframe::protocol
