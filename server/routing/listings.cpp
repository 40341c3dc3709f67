#include "server/routing/listings.h"

#include "server/routing/request.h"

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

void writeTree(const Request& request, const Node& node, const std::string& url, Element parent) {
    for (const Command& command : node.commands) {
        Element element = parent.add(command.tag);
        element.attribute("name", command.name).attribute("url", url + '/' + command.name);
        if (command.get || command.needsValue)
            element.attribute("editable", "TRUE");
    }
    for (const Node& child : node.children) {
        const std::string childUrl = url + '/' + child.name;
        if (request.reachable(child))
            writeTree(
                request, child, childUrl,
                parent.add(child.tag).attribute("name", child.title).attribute("url", childUrl));
    }
}

} // namespace

void addListings(Node& node) {
    node.xml("settings.xml", "The settings here, with their values", writeSettings);
    node.command("commands", "The commands here, one a line", listCommands);
    // Its own tag would be that of the element around it.
    node.xml("CommandTree.xml", "The commands here and below",
             [](Request& request, Element xml) {
                 writeTree(request, request.node(), request.nodeUrl(), xml.add("CommandTree"));
             })
        .withTag("Tree");
}

} // namespace stillframe::server::routing
