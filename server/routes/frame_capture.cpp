// FC: taking a capture, and the proof that its replay is right.
#include "protocol/forms/frame_forms.h"
#include "protocol/forms/server_forms.h"
#include "protocol/forms/text_forms.h"
#include "protocol/forms/xml_forms.h"
#include "server/analysis/fidelity_sum.h"
#include "server/routes/routes.h"

#include <algorithm>

namespace stillframe::server::routes {
namespace {

using protocol::FrameRule;
using routing::textReply;

replay::Capture& taken(Request& request) {
    return request.capture(Request::IfNone::Fail);
}

std::uint64_t frameOfTaken(Request& request) {
    taken(request);
    return chosenFrame(request);
}

void capture(Request& request) {
    const std::uint32_t frames =
        request.number("frames", 1, protocol::mostCapturedFrames).value_or(1);
    // A file is a process that is paused for good, in the frame that it holds.
    if (request.target().state().life != debuggee::Debuggee::Life::File)
        request.target().capture({.stepping = frames > 1, .frames = frames}, request.caller());
}

void release(Request& request) {
    if (request.value().boolean())
        request.target().release(request.caller());
}

Reply save(Request& request) {
    replay::Capture& capture = taken(request);
    capture.requireUnchanged();
    if (!request.flag("temporary") && !request.onlyLooks())
        capture.saved() = true;
    const int descriptor = capture.descriptor();
    return {"application/octet-stream", "", Reply::File{descriptor, request.sharedCapture()}};
}

void selectCapture(Request& request) {
    request.target().selectCapture(request.value().integer(1, UINT32_MAX));
}

void closeCapture(Request& request) {
    request.target().closeCapture(request.value().integer(1, UINT32_MAX));
}

Reply captureLog(Request& request) {
    return textReply(callLog(request.ask(protocol::GetCallLog{{}, frameOfTaken(request)})));
}

Reply captureTimes(Request& request) {
    return textReply(timingLog(request.ask(protocol::GetCallLog{{}, frameOfTaken(request)})));
}

// Once asked, a wrapper measures each window at its next present.
void windows(Request& request, Element xml) {
    constexpr std::chrono::milliseconds longestWait{500};
    debuggee::Debuggee& target = request.target();
    const protocol::TargetStatus first = target.status(request.caller());
    protocol::TargetStatus status = first;
    const auto idle = [&](const protocol::Window& before) {
        const auto now = std::ranges::find(status.windows, before.id, &protocol::Window::id);
        return now != status.windows.end() && (now->presents == before.presents || now->width == 0);
    };
    for (StallTimer timer(longestWait); target.state().life == debuggee::Debuggee::Life::Running &&
                                        std::ranges::any_of(first.windows, idle) &&
                                        !timer.stalled();) {
        std::this_thread::sleep_for(waitSlice);
        status = target.status(request.caller());
    }
    write(xml, status);
}

void setFrameEnd(Request& request, const Value& value) {
    request.target().changeFrameRule(request.caller(),
                                     [&](FrameRule& rule) { rule.function = value.text(); });
}

void setWindow(Request& request, const Value& value) {
    const std::uint64_t id = value.integer();
    request.target().changeFrameRule(request.caller(), [&](FrameRule& rule) { rule.window = id; });
}

routing::Getter flagText(bool FrameRule::*flag) {
    return [flag](Request& request) {
        return routing::booleanText(request.settings()->frameRule.*flag);
    };
}

routing::Setter flagSetter(bool FrameRule::*flag) {
    return [flag](Request& request, const Value& value) {
        request.target().changeFrameRule(request.caller(),
                                         [&](FrameRule& rule) { rule.*flag = value.boolean(); });
    };
}

void setShadowsMaps(Request& request, const Value& value) {
    const routing::Setter setInWrapper = flagSetter(&FrameRule::shadowsMaps);
    // PerfStudio's client sets it for a saved capture too.
    if (request.target().state().attached())
        setInWrapper(request, value);
    request.settings()->frameRule.shadowsMaps = value.boolean();
}

void addSettings(Node& fc) {
    fc.setting(
        "FrameEnd", "The function that ends a frame; empty for a present",
        [](Request& request) { return request.settings()->frameRule.function; }, setFrameEnd);
    fc.setting(
        "Window", "The window whose presents end a frame; 0 for any",
        [](Request& request) { return std::to_string(request.settings()->frameRule.window); },
        setWindow);
    fc.setting("CallStacks", "Whether captures record where each draw, error and slow call is made",
               flagText(&FrameRule::callStacks), flagSetter(&FrameRule::callStacks))
        .needing(Feature::CallStacks);
    fc.setting("AllResources",
               "Whether captures hold even large buffers and textures that are not used",
               flagText(&FrameRule::allResources), flagSetter(&FrameRule::allResources))
        .needing(Feature::AllResources);
    fc.setting("HandleMapsOnCPU",
               "Whether mapped memory is shadowed, where the API allows, or read back",
               flagText(&FrameRule::shadowsMaps), setShadowsMaps);
}

void addProof(Node& fc) {
    fc.xml("Fidelity.xml", "Replays the frames, and counts the pixels that differ",
           [](Request& request, Element xml) {
               replay::Capture& capture = taken(request);
               std::uint32_t experiments = capture.experimentCount();
               write(xml, analysis::sumOf(
                              capture.checkFidelity(chosenFrame(request), request.caller())));
               describeExperimentCount(xml, experiments);
           })
        .withArguments({"frame"});
    addPicture(fc, "Presented.png", "What the program showed", [](Request& request) {
        return taken(request).presentedImage(frameOfTaken(request));
    }).withArguments({"frame"});
    addPicture(fc, "Replayed.png", "What the replay shows", [](Request& request) {
        return taken(request).replayedImage(frameOfTaken(request), request.caller());
    }).withArguments({"frame"});
    addPicture(fc, "Difference.png", "The pixels that differ, in red", [](Request& request) {
        return taken(request).differenceImage(frameOfTaken(request), request.caller());
    }).withArguments({"frame"});
}

void timeSpent(Request& request, Element xml) {
    const std::uint64_t frame = frameOfTaken(request);
    write(xml,
          request.ask(protocol::GetTimeSpent{{}, frame != 0 ? frame : taken(request).mainFrame()}));
}

} // namespace

std::uint64_t chosenFrame(Request& request) {
    const std::optional<Value> frame = request.argument("frame");
    return frame ? request.capture().frame(frame->integer(1)).number : 0;
}

void addHolding(Node& fc) {
    fc.onPop = [](Request& request) { request.target().release(request.caller()); };
    fc.action("Release", "With 1, lets the program go", release).withValue();
    fc.command("Save.sfc", "The capture as a file", save).withArguments({"temporary"});
    fc.xml("Captures.xml", "The captures that are open",
           [](Request& request, Element xml) { write(xml, request.target().captures()); });
    fc.action("Select", "Makes that capture the one that requests are about", selectCapture)
        .withValue();
    fc.action("Close", "Drops that earlier capture", closeCapture).withValue();
    fc.xml("Info.xml", "The program, the frame and the driver of the capture",
           [](Request& request, Element xml) { write(xml, taken(request).info()); });
}

void addFrameCapture(Node& api) {
    Node& fc = api.layer("FC", "FrameCapture", "Frame Capture");
    fc.action("Capture", "Records the next frame or frames, and holds the program", capture)
        .withArguments({"frames"});
    addHolding(fc);
    fc.command("CaptureLog.txt", "The captured calls", captureLog).withArguments({"frame"});
    fc.command("CaptureTimes.txt", "When each of them started and ended", captureTimes)
        .withArguments({"frame"});
    fc.xml("Frames.xml", "The capture's frames", [](Request& request, Element xml) {
        write(xml, taken(request).listedFrames(request.caller()));
    });
    fc.xml("TimeSpent.xml", "Where a frame's time went in the program", timeSpent)
        .withArguments({"frame"});
    fc.xml("Windows.xml", "The program's windows, and its count of frames", windows);
    addProof(fc);
    addReports(fc);
    addSettings(fc);
    addLookBack(fc);
}

} // namespace stillframe::server::routes
