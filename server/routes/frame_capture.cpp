// FC: taking a capture, and the proof that its replay is right.
#include "protocol/text_forms.h"
#include "protocol/xml_forms.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

using protocol::FrameRule;
using routing::textReply;

replay::Capture& taken(Request& request) {
    return request.capture(Request::IfNone::Fail);
}

Reply capture(Request& request) {
    // A file is a process that is paused for good, in the frame that it holds.
    if (request.target().state().life != target::Target::Life::File)
        request.target().capture({}, request.caller());
    return textReply("OK");
}

Reply release(Request& request) {
    if (request.value().boolean())
        request.target().release(request.caller());
    return textReply("OK");
}

Reply save(Request& request) {
    const int descriptor = taken(request).descriptor();
    return {"application/octet-stream", "", Reply::File{descriptor, request.sharedCapture()}};
}

Reply captureLog(Request& request) {
    return textReply(callLog(taken(request).ask(protocol::GetCallLog{}, request.caller())));
}

void setFrameEnd(Request& request, const Value& value) {
    request.target().changeFrameRule(request.caller(),
                                     [&](FrameRule& rule) { rule.function = value.text(); });
}

void setWindow(Request& request, const Value& value) {
    const std::uint64_t id = value.integer();
    request.target().changeFrameRule(request.caller(), [&](FrameRule& rule) { rule.window = id; });
}

void addSettings(Node& fc) {
    fc.setting(
        "FrameEnd", "The function that ends a frame; empty for a present",
        [](Request& request) { return request.settings()->frameRule.function; }, setFrameEnd);
    fc.setting(
        "Window", "The window whose presents end a frame; 0 for any",
        [](Request& request) { return std::to_string(request.settings()->frameRule.window); },
        setWindow);
    fc.setting(
        "HandleMapsOnCPU", "Kept for PerfStudio's clients; mapped memory is captured either way",
        [](Request& request) { return routing::booleanText(request.settings()->handleMapsOnCpu); },
        [](Request& request, const Value& value) {
            request.settings()->handleMapsOnCpu = value.boolean();
        });
}

void addProof(Node& fc) {
    fc.xml("Fidelity.xml", "Replays the frame, and counts the pixels that differ",
           [](Request& request, Element xml) {
               write(xml, taken(request).ask(protocol::CheckFidelity{}, request.caller()));
           });
    addPicture(fc, "Presented.png", "What the program showed",
               [](Request& request) { return taken(request).presentedImage(); });
    addPicture(fc, "Replayed.png", "What the replay shows", [](Request& request) {
        return taken(request).ask(protocol::GetReplayedImage{}, request.caller());
    });
    addPicture(fc, "Difference.png", "The pixels that differ, in red",
               [](Request& request) { return taken(request).differenceImage(request.caller()); });
}

} // namespace

void addFrameCapture(Node& api) {
    Node& fc = api.layer("FC", "FrameCapture", "Frame Capture");
    fc.onPop = [](Request& request) { request.target().release(request.caller()); };
    fc.command("Capture", "Records the next frame, and holds the program", capture).acting();
    fc.command("Release", "With 1, lets the program go", release).withValue().acting();
    fc.command("Save.sfc", "The capture as a file", save);
    fc.command("CaptureLog.txt", "The captured frame's calls", captureLog);
    fc.xml("Info.xml", "The program, the frame and the driver of the capture",
           [](Request& request, Element xml) { write(xml, taken(request).info()); });
    fc.xml("Windows.xml", "The program's windows, and its count of frames",
           [](Request& request, Element xml) {
               write(xml, request.target().status(request.caller()));
           });
    addProof(fc);
    addSettings(fc);
}

} // namespace stillframe::server::routes
