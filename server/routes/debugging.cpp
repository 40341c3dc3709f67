// FD: why a picture is wrong.
#include "protocol/debugging_forms.h"
#include "server/routes/routes.h"
#include "server/words.h"

namespace stillframe::server::routes {
namespace {

protocol::Overlay readOverlay(const Value& value) {
    const std::vector<std::string> names{"draw",    "wireframe", "depth",
                                         "stencil", "overdraw",  "nan"};
    for (std::size_t at = 0; at < names.size(); ++at)
        if (sameName(names[at], value.text()))
            return protocol::Overlay(at);
    value.reject("none, " + join(names));
}

protocol::Image pictureOfDraw(Request& request) {
    const auto overlay = request.argument("overlay");
    if (!overlay || overlay->text().empty() || sameName(overlay->text(), "none"))
        return request.ask(protocol::GetDrawImage{{}, selectedDraw(request)});
    return request.ask(protocol::GetOverlay{{}, selectedDraw(request), readOverlay(*overlay)});
}

void pixelHistory(Request& request, Element xml) {
    const auto number = [](const Value& value) {
        return std::uint32_t(value.integer(0, UINT32_MAX));
    };
    const auto output = request.argument("output");
    write(xml, request.ask(protocol::GetPixelHistory{{},
                                                     selectedDraw(request),
                                                     output ? number(*output) : 0,
                                                     number(request.requiredArgument("x")),
                                                     number(request.requiredArgument("y"))}));
}

// With `draw`, only what belongs to that one.
template <class Question>
void writeAll(Request& request, Element xml) {
    const auto only =
        request.argument("draw") ? std::optional(selectedDraw(request)) : std::nullopt;
    for (const auto& item : request.ask(Question{}))
        if (item.draw == only.value_or(item.draw))
            write(xml, item);
}

} // namespace

void addDebugging(Node& fd) {
    addPicture(fd, "GetFrameBufferImage.png", "The colour target after the selected draw",
               pictureOfDraw)
        .arguments.emplace_back("overlay");
    fd.xml("PixelHistory.xml", "Each draw of the frame that covered a pixel", pixelHistory)
        .withArguments({"x", "y", "output"});
    fd.xml("Advice.xml", "What looks wrong or wasteful, by draw", writeAll<protocol::GetAdvice>);
    fd.xml("Messages.xml", "Errors and the driver's messages, by call",
           writeAll<protocol::GetMessages>);
    fd.xml("CallStack.xml", "Where the program made the selected draw",
           [](Request& request, Element xml) {
               write(xml, request.ask(protocol::GetCallStack{{}, selectedDraw(request)}));
           });
    addShaderDebugger(fd);
    addExperiments(fd);
}

} // namespace stillframe::server::routes
