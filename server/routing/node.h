// The one table that routes requests and describes them. Built before the server starts, then only
// read; its handlers run on any number of threads at once.
#pragma once

#include "server/routing/reply.h"
#include "server/support/capabilities.h"
#include "server/support/value.h"

#include <functional>
#include <list>

namespace stillframe::server::routing {

class Request;

using Handler = std::function<Reply(Request&)>;
using XmlHandler = std::function<void(Request&, protocol::Element)>;
using Getter = std::function<std::string(Request&)>;
using Setter = std::function<void(Request&, const Value&)>;

struct Command {
    std::string name;
    std::string help;
    Handler run;
    std::string tag; // its element in settings.xml and CommandTree.xml
    Getter get;      // only for a setting
    std::vector<std::string> arguments;
    bool needsValue = false;      // as in PushLayer=NAME
    bool needsBody = false;       // must be a POST
    bool acts = false;            // changes something, so that no page should link to it
    bool launches = false;        // needs --allow-launch
    std::optional<Feature> needs; // it is there only for an API that has this

    Command& withArguments(const std::vector<std::string>& names); // after any that it has
    Command& withValue();
    Command& withBody();
    Command& withTag(std::string name);
    Command& acting();
    Command& needing(Feature feature);
};

// A command, a node or an argument that only other APIs have.
struct Lack {
    std::string name;
    std::string explanation;
};

struct Node {
    std::string name; // in URLs; empty for a root
    std::string tag;  // its element in CommandTree.xml, and a layer's name in PushLayer
    std::string title;
    bool isLayer = false;                // reachable only while pushed
    std::function<void(Request&)> onPop; // undoes what a layer does to the program
    Reply accepted = textReply("OK");    // the answer to a change of a setting
    std::vector<std::string> arguments;  // taken by every command here and below
    std::list<Command> commands;
    std::list<Node> children;
    std::vector<Lack> lacks;

    // Each child comes with settings.xml, commands and CommandTree.xml.
    Node& child(std::string urlName, std::string tagName, std::string shownTitle);
    Node& layer(std::string urlName, std::string layerName, std::string shownTitle);

    Command& command(std::string commandName, std::string help, Handler run);
    // One that changes something, and answers OK.
    Command& action(std::string commandName, std::string help, std::function<void(Request&)> act);
    // The handler fills the <XML src='…'> element.
    Command& xml(std::string commandName, std::string help, XmlHandler fill);
    Command& setting(std::string settingName, std::string help, Getter get, Setter set);

    // Letter case does not count. Null if there is none.
    const Node* findChild(std::string_view wanted) const;
    const Command* findCommand(std::string_view wanted) const;
    const Lack* findLack(std::string_view wanted) const;
};

Node makeRoot(std::string title);

// As PerfStudio writes them.
inline std::string booleanText(bool value) {
    return value ? "TRUE" : "FALSE";
}

} // namespace stillframe::server::routing
