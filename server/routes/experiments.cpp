// FD/Experiments: changes to the replay, which never reach the program or the capture's file.
#include "protocol/forms/debugging_forms.h"
#include "server/routes/routes.h"
#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::routes {
namespace {

using protocol::Experiment;

// As an editor may have saved it.
std::string cleanSource(std::string_view body) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (body.find('\0') != std::string::npos)
        throw Error(Fault::BadValue, "the source has NUL bytes, as UTF-16 does. Save it as UTF-8.");
    body.remove_prefix(body.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    std::string source;
    for (std::size_t at = 0; at < body.size(); ++at)
        if (body.substr(at, 2) != "\r\n")
            source += body[at] == '\r' ? '\n' : body[at];
    if (trimmed(source).empty())
        throw Error(Fault::BadValue,
                    "the source is empty. POST it, as with curl --data-binary @FILE.");
    return source;
}

void add(Request& request, Element xml, Experiment::Kind kind, std::string name,
         std::string value) {
    const std::uint32_t count = request.drawCount();
    const std::uint32_t first = selectedDraw(request);
    if (first == 0)
        throw Error(Fault::BadValue,
                    "no draw is selected. Set FD/BreakPoint, or add draw=N, from 1 to {}.", count);
    const std::uint32_t last = request.number("last", first, count).value_or(first);
    Experiment experiment{kind, 0, first, last, std::move(name), std::move(value)};
    request.ask(protocol::CheckExperiment{{}, experiment});
    {
        const auto all = request.capture().experiments().lock();
        experiment.id = ++all.value.lastId;
        all.value.inEffect.push_back(experiment);
    }
    write(xml, std::vector{experiment});
}

void addSetter(Node& node, const char* name, const char* help, Experiment::Kind kind) {
    node.xml(name, help,
             [kind](Request& request, Element xml) {
                 add(request, xml, kind, request.requiredArgument("name").text(),
                     request.requiredArgument("value").text());
             })
        .withArguments({"name", "value", "last"})
        .acting();
}

void list(Request& request, Element xml) {
    const auto all = request.capture().experiments().lock();
    write(xml, all.value.inEffect);
}

void undo(Request& request, Element xml) {
    const auto id = request.argument("id");
    {
        const auto all = request.capture().experiments().lock();
        std::vector<Experiment>& inEffect = all.value.inEffect;
        if (inEffect.empty())
            throw Error(Fault::WrongState, "there is no experiment to undo. Make one first.");
        const std::uint64_t wanted = id ? id->integer() : inEffect.back().id;
        if (std::erase_if(inEffect, [&](const Experiment& one) { return one.id == wanted; }) == 0) {
            std::vector<std::string> ids;
            std::ranges::transform(inEffect, std::back_inserter(ids),
                                   [](const Experiment& one) { return std::to_string(one.id); });
            throw Error(Fault::BadValue, "there is no experiment {}. Give one of: {}.", wanted,
                        join(ids));
        }
    }
    list(request, xml);
}

} // namespace

void addExperiments(Node& fd) {
    Node& node = fd.child("Experiments", "Experiments", "Experiments");
    node.xml("List.xml", "The experiments in effect, oldest first", list);
    node.xml("ReplaceShader", "Gives the draw's program the POSTed source for a stage, such as PS",
             [](Request& request, Element xml) {
                 add(request, xml, Experiment::Kind::Shader, request.value().text(),
                     cleanSource(request.body()));
             })
        .withValue()
        .withBody();
    node.xml("SwitchOff", "Leaves out the draw, or those up to `last`",
             [](Request& request, Element xml) {
                 add(request, xml, Experiment::Kind::SwitchOff, "", "");
             })
        .withArguments({"last"})
        .acting();
    addSetter(node, "SetState", "Changes a state for the draw, or those up to `last`",
              Experiment::Kind::State);
    addSetter(node, "SetUniform", "Changes a uniform for the draw, or those up to `last`",
              Experiment::Kind::Uniform);
    node.xml("Undo", "Takes back the newest experiment, or that with the `id`", undo)
        .withArguments({"id"})
        .acting();
    node.xml("Reset", "Takes back all experiments",
             [](Request& request, Element /*xml*/) {
                 request.capture().experiments()->inEffect.clear();
             })
        .acting();
}

} // namespace stillframe::server::routes
