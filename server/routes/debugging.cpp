// FD: why a picture is wrong.
#include "protocol/forms/debugging_forms.h"
#include "protocol/forms/xml_forms.h"
#include "server/analysis/advice.h"
#include "server/analysis/outline.h"
#include "server/routes/routes.h"
#include "server/support/words.h"

namespace stillframe::server::routes {
namespace {

protocol::Overlay readOverlay(const Value& value) {
    const std::vector<std::string> names{"draw",     "wireframe", "depth",     "stencil",
                                         "overdraw", "nan",       "only-draw", "only-pass"};
    for (std::size_t at = 0; at < names.size(); ++at)
        if (sameName(names[at], value.text()))
            return protocol::Overlay(at);
    value.reject("none, " + join(names));
}

std::uint32_t firstOfPass(Request& request, std::uint32_t draw) {
    if (draw == 0)
        throw Error(Fault::BadValue, "the frame's start lies in no pass. Choose a draw.");
    const protocol::Outline outline = analysis::outlineOf(request.capture(), request.caller());
    return outline.passes.at(outline.draws.at(draw - 1).pass).draws.first;
}

protocol::Image pictureOfDraw(Request& request) {
    const std::uint32_t draw = selectedDraw(request);
    const auto output = request.number("output");
    const auto overlay = request.argument("overlay");
    if (overlay && !overlay->text().empty() && !sameName(overlay->text(), "none")) {
        protocol::GetOverlay wanted{{}, draw, readOverlay(*overlay), output};
        if (wanted.overlay == protocol::Overlay::OnlyPass)
            wanted.firstOfPass = firstOfPass(request, draw);
        return request.ask(wanted);
    }
    if (output.value_or(0) == 0)
        return request.ask(protocol::GetDrawImage{{}, draw});
    return request.ask(protocol::GetTexels{{}, draw, "color" + std::to_string(*output)}).image;
}

void pixelHistory(Request& request, Element xml) {
    write(xml, request.ask(protocol::GetPixelHistory{{},
                                                     selectedDraw(request),
                                                     request.number("output").value_or(0),
                                                     request.requiredNumber("x"),
                                                     request.requiredNumber("y"),
                                                     request.number("layer")}));
}

// Empty for the whole frame, whatever the break point.
std::optional<std::uint32_t> drawAskedFor(Request& request) {
    return request.argument("draw") ? std::optional(selectedDraw(request)) : std::nullopt;
}

void advice(Request& request, Element xml) {
    const std::optional<std::uint32_t> only = drawAskedFor(request);
    const bool folds = !only && !request.flag("all");
    std::uint32_t experiments = request.capture().experimentCount();
    const std::vector<protocol::FindingGroup> groups = analysis::rankFindings(
        request.ask(protocol::GetAdvice{{}, request.flag("quick")}), request.events());
    std::vector<protocol::ListedFinding> listed;
    for (std::uint32_t at = 0; at < groups.size(); ++at) {
        if (folds) {
            listed.push_back(folded(groups[at]));
            continue;
        }
        for (const protocol::Finding& finding : groups[at])
            if (finding.draw == only.value_or(finding.draw))
                listed.push_back({finding, at + 1});
    }
    write(xml, listed);
    describeExperimentCount(xml, experiments);
}

void messages(Request& request, Element xml) {
    const std::optional<std::uint32_t> only = drawAskedFor(request);
    std::vector<protocol::CallNote> notes = request.ask(protocol::GetMessages{});
    std::erase_if(notes,
                  [&](const protocol::CallNote& note) { return only && note.draw != *only; });
    write(xml, notes);
}

} // namespace

void addDebugging(Node& fd) {
    addPicture(fd, "GetFrameBufferImage.png", "The colour target after the selected draw",
               pictureOfDraw)
        .withArguments({"overlay", "output"});
    fd.xml("PixelHistory.xml", "Each draw, upload and copy of the frame that reached a pixel",
           pixelHistory)
        .withArguments({"x", "y", "output", "layer"});
    fd.xml("Advice.xml", "What looks wrong or wasteful, the gravest first", advice)
        .withArguments({"all", "quick"});
    fd.xml("Messages.xml", "Errors and the driver's messages, by call", messages);
    fd.xml("CallStack.xml", "Where the program made the selected draw",
           [](Request& request, Element xml) {
               write(xml,
                     std::vector{request.ask(protocol::GetCallStack{{}, selectedDraw(request)})});
           })
        .needing(Feature::CallStacks);
    addShaderDebugger(fd);
    addExperiments(fd);
}

} // namespace stillframe::server::routes
