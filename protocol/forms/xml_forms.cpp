#include "protocol/forms/xml_forms.h"

#include <array>

namespace stillframe::protocol {

void describe(Form form, Event& event) {
    static constexpr std::array kinds{"draw", "begin", "end", "point"};
    form.element("kind", onlyIf(event.kind != Event::Kind::Draw, oneOf(event.kind, kinds)));
    const bool isDraw = event.kind == Event::Kind::Draw;
    form.element(isDraw ? "index" : "after", event.draw)
        .element("call", event.call)
        .element(isDraw ? "parameters" : "text", event.parameters)
        .element("hash", onlyIf(isDraw, hexadecimal(event.hash)))
        .element("error", unlessEmpty(event.error))
        .element("frame", onlyIf(isDraw && event.frame != 0, event.frame));
}

void describe(Form form, std::vector<Event>& events) {
    form.eachTagged(
        events,
        [](const Event& event) { return event.kind == Event::Kind::Draw ? "drawcall" : "marker"; },
        [](Form one, Event& event) { describe(one, event); });
}

void describe(Form form, Fidelity& fidelity) {
    form.element("DifferingPixels", fidelity.differingPixels);
    form.required("TotalPixels").text(fidelity.totalPixels);
    form.element("ReplayDriver", fidelity.replayDriver)
        .element("Exact", derived(fidelity.exact() ? "TRUE" : "FALSE"))
        .element("CheckedResources", fidelity.checkedResources)
        .element("WithoutColor", fidelity.withoutColor)
        .elements("DifferingResource", fidelity.differingResources)
        .elements("MissingResource", fidelity.missingResources)
        .elements("Warning", fidelity.warnings);
}

void describe(Form form, CaptureInfo& info) {
    form.element("API", info.api)
        .element("Program", info.program)
        .element("Args", info.arguments)
        .element("PID", info.pid)
        .element("Frame", info.frame)
        .element("Vendor", info.vendor)
        .element("Renderer", info.renderer)
        .element("DriverVersion", info.driverVersion)
        .elements("Environment", info.environment)
        .elements("Warning", info.warnings);
}

void describe(Form form, TargetStatus& status) {
    form.element("Frames", status.frames)
        .each("Window", status.windows, [](Form one, Window& window) {
            one.element("ID", window.id)
                .element("Width", window.width)
                .element("Height", window.height)
                .element("Presents", window.presents);
        });
}

void describe(Form form, Progress& progress) {
    form.required("Progress")
        .element("Activity", progress.activity)
        .element("Done", progress.done)
        .element("Total", progress.total);
}

void describeExperimentCount(Form form, std::uint32_t& count) {
    form.element("Experiments", unlessEmpty(count))
        .element("Warning", onlyIf(count != 0, derived("Experiments are changing this replay. "
                                                       "FD/Experiments/Reset takes them back.")));
}

} // namespace stillframe::protocol
