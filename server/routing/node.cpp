#include "server/routing/node.h"

#include "protocol/forms/server_forms.h"
#include "server/routing/request.h"
#include "server/support/words.h"

#include <algorithm>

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

void writeTree(Request& request, Element xml) {
    const bool details = request.flag("details");
    write(xml,
          protocol::CommandTree{listTree(request, request.node(), request.nodeUrl(), {}, details)});
}

// The commands with which every node describes itself.
void addListings(Node& node) {
    node.xml("settings.xml", "The settings here, with their values", writeSettings);
    node.command("commands", "The commands here, one a line", listCommands);
    // Its own tag would be that of the element around it.
    node.xml("CommandTree.xml", "The commands here and below", writeTree)
        .withTag("Tree")
        .withArguments({"details"});
}

auto findNamed(const auto& items, std::string_view wanted) {
    const auto found =
        std::ranges::find_if(items, [&](const auto& item) { return sameName(item.name, wanted); });
    return found == items.end() ? nullptr : &*found;
}

} // namespace

Command& Command::withArguments(const std::vector<std::string>& names) {
    arguments.insert(arguments.end(), names.begin(), names.end());
    return *this;
}

Command& Command::withValue() {
    needsValue = true;
    return *this;
}

Command& Command::withBody() {
    needsBody = true;
    return acting();
}

Command& Command::withTag(std::string name) {
    tag = std::move(name);
    return *this;
}

Command& Command::acting() {
    acts = true;
    return *this;
}

Command& Command::needing(Feature feature) {
    needs = feature;
    return *this;
}

Node makeRoot(std::string title) {
    Node root{.title = std::move(title)};
    addListings(root);
    return root;
}

Node& Node::child(std::string urlName, std::string tagName, std::string shownTitle) {
    Node& node = children.emplace_back(makeRoot(std::move(shownTitle)));
    node.name = std::move(urlName);
    node.tag = std::move(tagName);
    return node;
}

Node& Node::layer(std::string urlName, std::string layerName, std::string shownTitle) {
    Node& node = child(std::move(urlName), std::move(layerName), std::move(shownTitle));
    node.isLayer = true;
    return node;
}

Command& Node::command(std::string commandName, std::string help, Handler run) {
    std::string stem = commandName.substr(0, commandName.find('.'));
    return commands.emplace_back(
        Command{std::move(commandName), std::move(help), std::move(run), std::move(stem)});
}

Command& Node::action(std::string commandName, std::string help,
                      std::function<void(Request&)> act) {
    Handler run = [act = std::move(act)](Request& request) {
        act(request);
        return textReply("OK");
    };
    return command(std::move(commandName), std::move(help), std::move(run)).acting();
}

Command& Node::xml(std::string commandName, std::string help, XmlHandler fill) {
    Handler run = [source = commandName, fill = std::move(fill)](Request& request) {
        protocol::XmlDocument document("XML");
        fill(request, document.root().attribute("src", source));
        return xmlReply(document);
    };
    return command(std::move(commandName), std::move(help), std::move(run));
}

Command& Node::setting(std::string settingName, std::string help, Getter get, Setter set) {
    Handler run = [get, set = std::move(set)](Request& request) {
        if (!request.hasValue())
            return textReply(get(request));
        set(request, request.value());
        return request.node().accepted;
    };
    Command& added = command(std::move(settingName), std::move(help), std::move(run));
    added.get = std::move(get);
    return added;
}

const Node* Node::findChild(std::string_view wanted) const {
    return findNamed(children, wanted);
}

const Command* Node::findCommand(std::string_view wanted) const {
    return findNamed(commands, wanted);
}

const Lack* Node::findLack(std::string_view wanted) const {
    return findNamed(lacks, wanted);
}

} // namespace stillframe::server::routing
