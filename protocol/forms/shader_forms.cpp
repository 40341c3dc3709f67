#include "protocol/forms/shader_forms.h"

#include "protocol/forms/debugging_forms.h"

#include <array>
#include <fmt/core.h>

namespace stillframe::protocol {
namespace {

constexpr std::array matches{"equal", "close", "unchecked", "differs"};

void describeVariables(Form form, std::vector<ShaderVariable>& variables) {
    form.each("Variable", variables, [](Form one, ShaderVariable& variable) {
        one.attribute("name", variable.name)
            .attribute("type", variable.type)
            .attribute("value", variable.value)
            .attribute("local", unlessEmpty(variable.local));
        describeVariables(one, variable.parts);
    });
}

void describeStep(Form form, ShaderStep& step) {
    static constexpr std::array kinds{"statement", "call", "return", "discard", "test", "loop-cut"};
    form.attribute("line", step.line)
        .attribute("source", unlessEmpty(step.source))
        .attribute("kind", oneOf(step.kind, kinds))
        .attribute("function", step.function)
        .attribute("depth", step.depth)
        .attribute("caller", step.caller)
        .attribute("condition", unlessEmpty(step.condition))
        .attribute("forgets", onlyIf(!step.forgotten.empty(), listOf(step.forgotten)));
    describeVariables(form, step.set);
}

Field globalId(ShaderInvocation& run) {
    return {[&run] { return fmt::format("{},{},{}", run.x, run.y, run.z); },
            [&run](std::string_view text) {
                for (std::uint32_t* axis : {&run.x, &run.y, &run.z})
                    *axis = numberFrom<std::uint32_t>(takeUpTo(',', text));
            }};
}

// As the arguments that trace it. Their names tell its kind.
void describeExample(Form form, const std::string& stage,
                     std::optional<ShaderInvocation>& example) {
    using enum ShaderInvocation::Kind;
    const auto argument = [&](const char* name, ShaderInvocation::Kind kind, auto fieldOf) {
        form.attribute(name, {[&] {
                                  return example && example->kind == kind ? fieldOf(*example).get()
                                                                          : std::nullopt;
                              },
                              [&](std::string_view text) {
                                  fieldOf(example ? *example : example.emplace()).set(text);
                                  example->kind = kind;
                              }});
    };
    const auto x = [](ShaderInvocation& run) { return Field(run.x); };
    const auto y = [](ShaderInvocation& run) { return Field(run.y); };
    if (stage == "GS" || stage == "HS") {
        argument("primitive", stage == "GS" ? Geometry : Control, x);
        return argument("invocation", stage == "GS" ? Geometry : Control, y);
    }
    argument("x", Fragment, x);
    argument("y", Fragment, y);
    argument("vertex", Vertex, x);
    argument("invocation", Compute, globalId);
}

// Whoever walks the trace follows these numbers.
void checkReferences(const ShaderTrace& trace) {
    for (std::size_t at = 0; at < trace.steps.size(); ++at) {
        const ShaderStep& step = trace.steps[at];
        if ((step.caller && *step.caller >= at) || step.source >= trace.sources.size())
            throw std::runtime_error("a step names a caller or a source that is not there");
    }
    if (trace.notFinite && trace.notFinite->step >= trace.steps.size())
        throw std::runtime_error("it names a step that is not there");
}

} // namespace

void describe(Form form, ShaderTrace& trace) {
    static constexpr std::array endings{"finished", "discarded", "cut"};
    form.required("Trace")
        .attribute("stage", trace.stage)
        .attribute("steps", derived(std::to_string(trace.steps.size())))
        .attribute("end", oneOf(trace.ending, endings))
        .attribute("fragment", trace.fragment)
        .attribute("sample", trace.sample)
        .attribute("samples", onlyIf(trace.sample.has_value(), trace.samples));
    form.required("Check")
        .attribute("result", oneOf(trace.match, matches))
        .each("Output", trace.compared, [](Form one, ComparedOutput& output) {
            one.attribute("name", output.name)
                .attribute("result", oneOf(output.match, matches))
                .attribute("traced", output.traced)
                .attribute("real", output.real);
        });
    form.elements("Warning", trace.warnings)
        .optional("NotFinite", trace.notFinite, [&](Form one, FirstNotFinite& first) {
            if (!one.reading())
                one.attribute("line", trace.steps.at(first.step).line);
            one.attribute("step", first.step).attribute("name", first.name);
        });
    describe(form, trace.fragments);
    form.elements("Source", trace.sources);
    describeVariables(form.child("Inputs"), trace.inputs);
    describeVariables(form.child("Uniforms"), trace.uniforms);
    form.each("Step", trace.steps, describeStep);
    describeVariables(form.child("Outputs"), trace.outputs);
    if (form.reading())
        checkReferences(trace);
}

void describe(Form form, NotFiniteLines& found) {
    form.each("NotFinite", found.lines, [](Form one, NotFiniteLine& line) {
        one.attribute("stage", line.stage)
            .attribute("line", line.line)
            .attribute("count", line.count)
            .attribute("source", unlessEmpty(line.source));
        describeExample(one, line.stage, line.example);
    });
    form.elements("Warning", found.warnings);
}

void describe(Form form, ValuesSummary& summary) {
    form.required("Values")
        .attribute("type", summary.type)
        .attribute("pixels", summary.pixels)
        .attribute("notfinite", summary.notFinite)
        .attribute("min", unlessEmpty(summary.lowest))
        .attribute("max", unlessEmpty(summary.highest));
    form.elements("Warning", summary.warnings);
}

} // namespace stillframe::protocol
