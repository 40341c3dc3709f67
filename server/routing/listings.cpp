#include "server/routing/listings.h"

#include "server/routing/request.h"

#include <fmt/ranges.h>

namespace stillframe::server::routing {
namespace {

using protocol::Element;

void writeSettings(Request& request, Element parent) {
    const std::string url = request.nodeUrl();
    for (const Command& command : request.node().commands) {
        if (command.get)
            parent.add(command.tag, command.get(request))
                .attribute("name", command.name)
                .attribute("url", url.empty() ? "/" : url);
    }
}

Reply listCommands(Request& request) {
    std::string list;
    for (const Command& command : request.node().commands)
        list += command.name + '\n';
    for (const Node& child : request.node().children) {
        if (request.reachable(child))
            list += child.name + "/\n";
    }
    return textReply(list);
}

// What a form needs to ask for before it can send the command.
void describe(Element element, const Command& command, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
    element.attribute("help", command.help)
        .attribute("arguments", fmt::to_string(fmt::join(arguments, " ")));
    if (command.get)
        element.attribute("setting", "TRUE");
    if (command.needsBody)
        element.attribute("body", "TRUE");
}

// `inherited` holds the arguments of the nodes above, and is empty if no details are wanted.
void writeTree(const Request& request, const Node& node, const std::string& url, Element parent,
               std::optional<std::vector<std::string>> inherited) {
    if (inherited)
        inherited->insert(inherited->end(), node.arguments.begin(), node.arguments.end());
    for (const Command& command : node.commands) {
        Element element = parent.add(command.tag);
        element.attribute("name", command.name).attribute("url", url + '/' + command.name);
        if (command.get || command.needsValue)
            element.attribute("editable", "TRUE");
        if (inherited)
            describe(element, command, *inherited);
    }
    for (const Node& child : node.children) {
        const std::string childUrl = url + '/' + child.name;
        if (request.reachable(child))
            writeTree(
                request, child, childUrl,
                parent.add(child.tag).attribute("name", child.title).attribute("url", childUrl),
                inherited);
    }
}

} // namespace

void addListings(Node& node) {
    node.xml("settings.xml", "The settings here, with their values", writeSettings);
    node.command("commands", "The commands here, one a line", listCommands);
    // Its own tag would be that of the element around it.
    node.xml("CommandTree.xml", "The commands here and below",
             [](Request& request, Element xml) {
                 const auto details = request.argument("details");
                 std::optional<std::vector<std::string>> inherited;
                 if (details && details->boolean())
                     inherited.emplace();
                 writeTree(request, request.node(), request.nodeUrl(), xml.add("CommandTree"),
                           inherited);
             })
        .withTag("Tree")
        .withArguments({"details"});
}

} // namespace stillframe::server::routing
