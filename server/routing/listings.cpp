#include "server/routing/listings.h"

#include "protocol/forms/server_forms.h"
#include "server/routing/request.h"

namespace stillframe::server::routing {
namespace {

using protocol::Element;
using protocol::ListedCommand;

void writeSettings(Request& request, Element parent) {
    const std::string url = request.nodeUrl();
    std::vector<protocol::ListedSetting> settings;
    for (const Command& command : request.node().commands) {
        if (command.get)
            settings.push_back(
                {command.tag, command.name, url.empty() ? "/" : url, command.get(request)});
    }
    write(parent, settings);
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

// `inherited` holds the arguments of the nodes above.
std::vector<ListedCommand> listTree(const Request& request, const Node& node,
                                    const std::string& url, std::vector<std::string> inherited,
                                    bool details) {
    inherited.insert(inherited.end(), node.arguments.begin(), node.arguments.end());
    std::vector<ListedCommand> listed;
    for (const Command& command : node.commands) {
        std::vector<std::string> arguments = inherited;
        arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
        listed.push_back({.tag = command.tag,
                          .name = command.name,
                          .url = url + '/' + command.name,
                          .takesValue = command.get || command.needsValue,
                          .help = details ? std::optional(command.help) : std::nullopt,
                          .arguments = std::move(arguments),
                          .isSetting = bool(command.get),
                          .takesBody = command.needsBody});
    }
    for (const Node& child : node.children) {
        const std::string childUrl = url + '/' + child.name;
        if (request.reachable(child))
            listed.push_back({.tag = child.tag,
                              .name = child.title,
                              .url = childUrl,
                              .children = listTree(request, child, childUrl, inherited, details)});
    }
    return listed;
}

} // namespace

void addListings(Node& node) {
    node.xml("settings.xml", "The settings here, with their values", writeSettings);
    node.command("commands", "The commands here, one a line", listCommands);
    // Its own tag would be that of the element around it.
    node.xml("CommandTree.xml", "The commands here and below",
             [](Request& request, Element xml) {
                 const auto details = request.argument("details");
                 write(xml,
                       protocol::CommandTree{listTree(request, request.node(), request.nodeUrl(),
                                                      {}, details && details->boolean())});
             })
        .withTag("Tree")
        .withArguments({"details"});
}

} // namespace stillframe::server::routing
