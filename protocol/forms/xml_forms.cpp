#include "protocol/forms/xml_forms.h"

#include "protocol/forms/profile_forms.h"
#include "protocol/forms/text_forms.h"

#include <fmt/core.h>
#include <set>

namespace stillframe::protocol {
namespace {

void addEach(Element parent, std::string_view tag, const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
        parent.add(tag, text);
}

const char* markerKind(Event::Kind kind) {
    if (kind == Event::Kind::MarkerBegin)
        return "begin";
    return kind == Event::Kind::MarkerEnd ? "end" : "point";
}

} // namespace

void write(Element parent, const Event& event) {
    if (event.kind == Event::Kind::Draw) {
        parent.add("index", event.draw);
        parent.add("call", event.call);
        parent.add("parameters", event.parameters);
        parent.add("hash", fmt::format("{:016x}", event.hash));
    } else {
        parent.add("kind", markerKind(event.kind));
        parent.add("after", event.draw);
        parent.add("call", event.call);
        parent.add("text", event.parameters);
    }
    if (!event.error.empty())
        parent.add("error", event.error);
}

void write(Element parent, const std::vector<Event>& events) {
    for (const Event& event : events)
        write(parent.add(event.kind == Event::Kind::Draw ? "drawcall" : "marker"), event);
}

void write(Element parent, const Fidelity& fidelity) {
    if (fidelity.differingPixels)
        parent.add("DifferingPixels", *fidelity.differingPixels);
    parent.add("TotalPixels", fidelity.totalPixels);
    parent.add("ReplayDriver", fidelity.replayDriver);
    parent.add("Exact", fidelity.exact() ? "TRUE" : "FALSE");
    parent.add("CheckedResources", fidelity.checkedResources);
    addEach(parent, "DifferingResource", fidelity.differingResources);
    addEach(parent, "MissingResource", fidelity.missingResources);
    addEach(parent, "Warning", fidelity.warnings);
}

void write(Element parent, const CounterSet& set) {
    Element counters = parent.add("counterset");
    for (const Counter& counter : set.counters) {
        Element element = counters.add("counter");
        element.add("name", counter.name);
        element.add("description", counter.description);
        element.add("datatype", counter.dataType);
        element.add("usage", counter.usage);
    }
    parent.add("hwinfo").add("devicedesc", set.device);
}

void write(Element parent, const CounterTable& table, const std::vector<Event>& events) {
    std::set<std::uint32_t> measured;
    Element frame = parent.add("frame");
    for (const CounterRow& row : table.rows) {
        measured.insert(row.draw);
        Element draw = frame.add("DrawCall");
        draw.add("Index", row.draw);
        for (std::size_t column = 0; column < table.columns.size(); ++column)
            draw.add(table.columns[column].name, counterCell(table, row, column));
    }
    Element list = parent.add("drawcalllist");
    for (const Event& event : events) {
        if (event.kind == Event::Kind::Draw && measured.contains(event.draw))
            write(list.add("drawcall"), event);
    }
    // Apart from <frame>, where PerfStudio's clients expect nothing but counters.
    if (table.repeats != 0) {
        Element spreads = parent.add("spreads");
        for (const CounterRow& row : table.rows)
            write(spreads.add("spread").attribute("draw", std::to_string(row.draw)), row.times);
    }
    if (table.otherCalls) {
        Element calls = parent.add("othercalls");
        for (const CallCost& cost : *table.otherCalls)
            write(calls, cost);
    }
    writeConditions(parent, table);
}

void writeConditions(Element parent, const CounterTable& table) {
    if (!table.frameTime.empty())
        write(parent.add("FrameTime"), table.frameTime);
    if (!table.timingMethod.empty()) {
        Element timing = parent.add("timing");
        timing.add("method", table.timingMethod);
        timing.add("reason", table.timingReason);
        timing.add("repeats", table.repeats);
    }
    addEach(parent, "Warning", table.warnings);
}

void write(Element parent, const CaptureInfo& info) {
    parent.add("API", info.api);
    parent.add("Program", info.program);
    parent.add("Args", info.arguments);
    parent.add("PID", info.pid);
    parent.add("Frame", info.frame);
    parent.add("Vendor", info.vendor);
    parent.add("Renderer", info.renderer);
    parent.add("DriverVersion", info.driverVersion);
    addEach(parent, "Environment", info.environment);
    addEach(parent, "Warning", info.warnings);
}

void write(Element parent, const TargetStatus& status) {
    parent.add("Frames", status.frames);
    for (const Window& window : status.windows) {
        Element element = parent.add("Window");
        element.add("ID", window.id);
        element.add("Width", window.width);
        element.add("Height", window.height);
        element.add("Presents", window.presents);
    }
}

void write(Element parent, const Progress& progress) {
    Element element = parent.add("Progress");
    element.add("Activity", progress.activity);
    element.add("Done", progress.done);
    element.add("Total", progress.total);
}

} // namespace stillframe::protocol
