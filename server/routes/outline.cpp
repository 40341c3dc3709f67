// FD: the frame's markers and passes.
#include "server/analysis/outline.h"

#include "protocol/forms/outline_forms.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

protocol::Outline outline(Request& request) {
    selectedDraw(request); // a bad `draw` is an error here too
    return analysis::outlineOf(request.capture(), request.caller());
}

} // namespace

void addOutline(Node& fd) {
    fd.xml("Outline.xml", "The draws as a tree of markers, or of passes where there are none",
           [](Request& request, Element xml) { write(xml, outline(request)); });
    fd.xml("Passes.xml", "Each run of draws to the same targets",
           [](Request& request, Element xml) { write(xml, outline(request).passes); });
}

} // namespace stillframe::server::routes
