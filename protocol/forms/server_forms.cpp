#include "protocol/forms/server_forms.h"

#include <array>

namespace stillframe::protocol {
namespace {

constexpr std::array states{"running", "held", "ended", "file"};

Field emptyIfNone(std::optional<std::uint64_t>& number) {
    return {[&number] { return number ? std::to_string(*number) : ""; },
            [&number](std::string_view text) {
                if (!text.empty())
                    number = numberFrom<std::uint64_t>(text);
            }};
}

// The entry's own elements give the state of its first API.
void describeProcess(Form form, ListedProcess& process) {
    ListedApi first = process.apis.empty() ? ListedApi() : process.apis.front();
    form.element("Name", process.name)
        .element("PID", process.pid)
        .element("Path", process.path)
        .element("Args", process.arguments)
        .element("WDir", process.folder)
        .element("State", oneOf(first.state, states))
        .element("CapturedFrame", first.capturedFrame)
        .each("API", process.apis, [&](Form one, ListedApi& api) {
            const bool isFirst = &api == &process.apis.front();
            if (isFirst && form.reading())
                api = first;
            const bool hasState = !isFirst && api.partOf.empty();
            one.text(api.name)
                .attribute("attached", api.attached)
                .attribute("state", onlyIf(hasState, oneOf(api.state, states)))
                .attribute("capturedFrame", onlyIf(hasState, emptyIfNone(api.capturedFrame)))
                .attribute("partOf", unlessEmpty(api.partOf));
        });
}

// For items that keep their own tag.
template <class T>
void eachByTag(Form form, std::vector<T>& items, const auto& describeItem) {
    form.eachTagged(items, std::mem_fn(&T::tag), [&](Form one, T& item) {
        if (one.reading())
            item.tag = one.tag();
        describeItem(one, item);
    });
}

void describeCommand(Form form, ListedCommand& command) {
    form.attribute("name", command.name)
        .attribute("url", command.url)
        .attribute("editable", unlessEmpty(command.takesValue))
        .attribute("help", command.help);
    if (command.help)
        form.attribute("arguments", listOf(command.arguments))
            .attribute("setting", unlessEmpty(command.isSetting))
            .attribute("body", unlessEmpty(command.takesBody));
    eachByTag(form, command.children, describeCommand);
}

} // namespace

void describe(Form form, std::vector<ListedProcess>& processes) {
    form.each("Process", processes, describeProcess);
}

void describe(Form form, std::vector<ListedCapture>& captures) {
    form.each("Capture", captures, [](Form one, ListedCapture& capture) {
        one.attribute("id", capture.id)
            .attribute("frame", capture.frame)
            .attribute("experiments", capture.experiments)
            .attribute("saved", capture.saved)
            .attribute("selected", capture.selected);
    });
}

void describe(Form form, StartedProgram& program) {
    form.required("PID").text(program.pid);
}

void describe(Form form, std::vector<LaunchedProgram>& programs) {
    form.each("Program", programs, [](Form one, LaunchedProgram& program) {
        one.element("PID", program.pid)
            .element("Name", program.name)
            .element("Running", program.running)
            .element("Status", program.status)
            .element("Ending", unlessEmpty(program.ending))
            .each("Hooked", program.hooked,
                  [](Form hooked, std::int32_t& pid) { hooked.text(pid); });
    });
}

void describe(Form form, std::vector<ListedSetting>& settings) {
    eachByTag(form, settings, [](Form one, ListedSetting& setting) {
        one.text(setting.value).attribute("name", setting.name).attribute("url", setting.url);
    });
}

void describe(Form form, CommandTree& tree) {
    eachByTag(form.required("CommandTree"), tree.children, describeCommand);
}

} // namespace stillframe::protocol
