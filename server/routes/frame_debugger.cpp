// FD: the frame, draw by draw.
#include "protocol/forms/inspection_forms.h"
#include "protocol/forms/outline_forms.h"
#include "protocol/forms/xml_forms.h"
#include "server/analysis/outline.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

std::uint32_t readDraw(Request& request, const Value& value) {
    return value.integer(0, request.drawCount());
}

void stats(Request& request, Element xml) {
    xml.add("TotalDrawCallCount", request.drawCount());
    xml.add("BreakPoint", selectedDraw(request));
}

void drawCallList(Request& request, Element xml) {
    selectedDraw(request); // a bad `draw` is an error here too
    write(xml, request.events());
}

void currentDrawCall(Request& request, Element xml) {
    const std::uint32_t draw = selectedDraw(request);
    for (const protocol::Event& event : request.events()) {
        if (event.kind == protocol::Event::Kind::Draw && event.draw == draw)
            return write(xml, event);
    }
    write(xml, protocol::Event{}); // the frame's start has no call
}

protocol::Outline outline(Request& request) {
    selectedDraw(request); // a bad `draw` is an error here too
    return analysis::outlineOf(request.capture(), request.caller());
}

} // namespace

std::uint32_t selectedDraw(Request& request) {
    const auto draw = request.argument("draw");
    return draw ? readDraw(request, *draw) : request.capture().breakPoint().load();
}

void addFrameDebugger(Node& api, const launch::Wrapper& wrapper) {
    Node& fd = api.layer("FD", "FrameDebugger", "Frame Debugger");
    fd.arguments = {"draw"};
    fd.setting(
        "BreakPoint", "Selects the state just after that draw; 0 is the frame's start",
        [](Request& request) { return std::to_string(request.capture().breakPoint()); },
        [](Request& request, const Value& value) {
            request.capture().breakPoint() = readDraw(request, value);
        });
    fd.xml("Stats.xml", "The number of draws, and the break point", stats);
    fd.xml("DrawCallList.xml", "Every draw and marker", drawCallList);
    fd.xml("CurrentDrawCall.xml", "The selected draw", currentDrawCall);
    fd.xml("Outline.xml", "The draws as a tree of markers, or of passes where there are none",
           [](Request& request, Element xml) { write(xml, outline(request)); });
    fd.xml("Passes.xml", "Each run of draws to the same targets",
           [](Request& request, Element xml) { write(xml, outline(request).passes); });
    addPipeline(fd, wrapper);
    fd.xml("Resources.xml", "Each resource, its memory and the draws that read or write it",
           [](Request& request, Element xml) {
               write(xml, request.ask(protocol::GetResources{
                              {}, selectedDraw(request), request.flag("used")}));
           })
        .withArguments({"used"});
    addTextures(fd, wrapper);
    addTables(fd);
    addDebugging(fd);
}

} // namespace stillframe::server::routes
