#include "protocol/forms/frame_forms.h"

#include "protocol/forms/profile_forms.h"

#include <array>
#include <fmt/core.h>

namespace stillframe::protocol {
namespace {

constexpr std::array alarms{"none", "trigger", "slow", "flicker"};
constexpr std::array frameEnds{"whole", "between-calls", "in-call"};

Field inMilliseconds(double& time) {
    return decimal(time, [](double value) { return fmt::format("{:.3f}", value); });
}

void describeTime(Form form, FrameTime& time) {
    form.attribute("index", time.frame).attribute("time", inMilliseconds(time.milliseconds));
}

void describeSpent(Form form, TimeSpentOn& one) {
    form.attribute("kind", kindField(one.kind))
        .attribute("time", inMilliseconds(one.milliseconds))
        .attribute("calls", unlessEmpty(one.count))
        .attribute("line", unlessEmpty(one.line))
        .attribute("draw", unlessEmpty(one.draw))
        .element("Text", unlessEmpty(one.what))
        .elements("Frame", one.stack);
}

} // namespace

std::string remarkOn(const ListedFrame& frame) {
    if (frame.end == FrameEnd::InCall)
        return "unfinished: the program ended within " + frame.lastCall;
    if (frame.end == FrameEnd::BetweenCalls)
        return frame.lastCall.empty() ? "unfinished: the program ended"
                                      : "unfinished: the program ended after " + frame.lastCall;
    constexpr std::array remarks{"", "the trigger came here", "too slow", "flickers"};
    return remarks.at(std::size_t(frame.alarm));
}

std::string textOf(const TimeSpentOn& place) {
    constexpr std::array titles{"uploads",
                                "read-backs",
                                "copies",
                                "making mipmaps",
                                "compiling and linking shaders",
                                "making and deleting objects",
                                "waits",
                                "handing draws over",
                                "other calls",
                                "draws",
                                "the present",
                                "the program's own code"};
    std::string text = titles.at(std::size_t(place.kind));
    if (!place.what.empty())
        text += ": " + place.what;
    if (place.line != 0)
        text += fmt::format(", line {} of the log", place.line);
    else if (place.count != 0)
        text += fmt::format(", {} call{}", place.count, place.count == 1 ? "" : "s");
    if (place.kind == CallCost::Kind::Draw && place.draw != 0)
        text += fmt::format(", draw {}", place.draw);
    return text;
}

void describe(Form form, FrameTimes& times) {
    form.optional("Summary", times.summary, [](Form one, TimeSummary& summary) {
        one.attribute("median", inMilliseconds(summary.median))
            .attribute("p95", inMilliseconds(summary.percentile95))
            .attribute("p99", inMilliseconds(summary.percentile99))
            .attribute("worst", inMilliseconds(summary.worst.milliseconds))
            .attribute("worstFrame", summary.worst.frame);
    });
    form.each("Frame", times.frames, describeTime);
}

void describe(Form form, LiveObjects& objects) {
    form.element("Frame", objects.frame)
        .each("Objects", objects.kinds, [](Form one, LiveKind& kind) {
            one.attribute("kind", kind.name)
                .attribute("count", kind.count)
                .attribute("bytes", kind.bytes);
        });
}

void describe(Form form, std::vector<ListedFrame>& frames) {
    form.each("Frame", frames, [](Form one, ListedFrame& frame) {
        one.attribute("index", frame.number)
            .attribute("time", Field::ifAny(frame.milliseconds, inMilliseconds))
            .attribute("calls", frame.calls)
            .attribute("draws", frame.draws)
            .attribute("after", frame.drawsBefore)
            .attribute("picture", frame.hasPicture)
            .attribute("alarm", onlyIf(frame.alarm != Alarm::None, oneOf(frame.alarm, alarms)))
            .attribute("end", oneOf(frame.end, frameEnds))
            .attribute("lastCall", unlessEmpty(frame.lastCall));
    });
}

void describe(Form form, TimeSpent& spent) {
    form.required("Total")
        .attribute("frame", spent.frame)
        .attribute("time", inMilliseconds(spent.milliseconds));
    form.each("Kind", spent.kinds, describeSpent)
        .each("Place", spent.places, describeSpent)
        .each("OtherThread", spent.otherThreads, describeSpent);
}

} // namespace stillframe::protocol
