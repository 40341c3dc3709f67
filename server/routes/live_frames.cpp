// A running program's frames: their times, the latest picture, and looking back.
#include "protocol/forms/frame_forms.h"
#include "server/debuggee/look_back_rule.h"
#include "server/routes/routes.h"
#include <fmt/format.h>

namespace stillframe::server::routes {
namespace {

using debuggee::Debuggee;
using protocol::LookBackRule;

void frameTimes(Request& request, Element xml) {
    const std::optional<Value> since = request.argument("since");
    protocol::FrameTimes times{request.target().frameTimes(since ? since->integer() : 0)};
    times.summary = protocol::summarise(times.frames);
    if (const std::optional<std::uint32_t> most = request.number("most");
        most && times.frames.size() > *most)
        times.frames.erase(times.frames.begin(), times.frames.end() - *most);
    write(xml, times);
}

protocol::Image livePicture(Request& request) {
    // A program that is held still shows the last frame of the capture that holds it.
    if (const Debuggee::State state = request.target().state();
        state.life != Debuggee::Life::Running && state.capture)
        return state.capture->presentedImage(0);
    return request.target().livePicture(request.caller());
}

void addRule(Node& fc, std::string name, std::string help,
             std::function<std::string(const LookBackRule&)> get,
             std::function<void(LookBackRule&, const Value&)> set) {
    fc.setting(
        std::move(name), std::move(help),
        [get = std::move(get)](Request& request) { return get(request.target().lookBackRule()); },
        [set = std::move(set)](Request& request, const Value& value) {
            request.target().changeLookBack([&](LookBackRule& rule) {
                set(rule, value);
                debuggee::implyKeptFrames(rule);
            });
        });
}

} // namespace

void addLiveFrames(Node& api) {
    api.xml("FrameTimes.xml", "How long each of the last frames took", frameTimes)
        .withArguments({"since", "most"});
    api.xml("LiveObjects.xml", "How many objects the program has now, and their bytes",
            [](Request& request, Element xml) {
                write(xml, request.target().liveObjects(request.caller()));
            });
    addPicture(api, "Live.png", "What the program shows now", livePicture);
}

void addLookBack(Node& fc) {
    addRule(
        fc, "Last", "Keeps recording at least so many frames; 0 stops that",
        [](const LookBackRule& rule) { return std::to_string(rule.frames); },
        [](LookBackRule& rule, const Value& value) {
            if ((rule.frames = value.integer(0, protocol::mostCapturedFrames)) == 0)
                rule = {.megabytes = rule.megabytes};
        });
    addRule(
        fc, "SlowerThan", "Saves them at the next frame that takes more milliseconds; 0 for none",
        [](const LookBackRule& rule) { return fmt::to_string(rule.slowerThan); },
        [](LookBackRule& rule, const Value& value) { rule.slowerThan = value.number(0, 1e6); });
    addRule(
        fc, "OnFlicker", "Saves them at the next picture that is unlike both its neighbours",
        [](const LookBackRule& rule) { return routing::booleanText(rule.onFlicker); },
        [](LookBackRule& rule, const Value& value) { rule.onFlicker = value.boolean(); });
    addRule(
        fc, "KeepMegabytes", "The memory that those frames may take",
        [](const LookBackRule& rule) { return std::to_string(rule.megabytes); },
        [](LookBackRule& rule, const Value& value) {
            rule.megabytes = debuggee::readKeptMegabytes(value);
        });
    fc.action("SaveLast", "Makes a capture of those frames now",
              [](Request& request) { request.target().saveLastFrames(); });
}

} // namespace stillframe::server::routes
