#include "server/routing/node.h"

#include "server/routing/listings.h"
#include "server/routing/request.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::routing {
namespace {

auto findNamed(const auto& items, std::string_view wanted) {
    const auto found =
        std::ranges::find_if(items, [&](const auto& item) { return sameName(item.name, wanted); });
    return found == items.end() ? nullptr : &*found;
}

} // namespace

Command& Command::withArguments(std::vector<std::string> names) {
    arguments = std::move(names);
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
