// The page at /, made from the routing table.
#include "server/routes/routes.h"

namespace stillframe::server::routes {
namespace {

void addLink(Element parent, const std::string& url, std::string_view text) {
    parent.add("a", text).attribute("href", url);
}

void listCommands(Element parent, const Node& node, const std::string& url) {
    Element list = parent.add("ul");
    for (const routing::Command& command : node.commands) {
        Element item = list.add("li");
        // Browsers and crawlers fetch links unasked.
        if (command.acts || command.needsValue)
            item.add("code", command.name + (command.needsValue ? "=…" : ""));
        else
            addLink(item, url + '/' + command.name, command.name);
        item.text(" – " + command.help);
    }
}

void listTree(Element parent, debuggee::Debuggee& target, const Node& node,
              const std::string& url) {
    listCommands(parent, node, url);
    for (const Node& child : node.children) {
        parent.add("h3", fmt::format("{} ({})", child.title, child.name));
        if (child.isLayer && !routing::isPushed(target, child))
            addLink(parent.add("p"), url + "/PushLayer=" + child.tag, "Push this layer");
        else
            listTree(parent.add("blockquote"), target, child, url + '/' + child.name);
    }
}

} // namespace

Reply indexPage(Request& request) {
    const routing::Site& site = request.site();
    protocol::XmlDocument page("html");
    page.root().attribute("lang", "en").add("head").add("title", "Stillframe");
    Element body = page.root().add("body");
    body.add("h1", "Stillframe");
    listCommands(body, site.serverRoutes, "");
    const auto targets = site.processes.listed();
    if (targets.empty())
        body.add("p", "No process has used an API yet.");
    for (const auto& target : targets) {
        body.add("h2", fmt::format("{}, {}", target->title(), target->api()));
        listTree(body, *target, site.apiRoutes.at(target->api()),
                 fmt::format("/{}/{}", target->facts().pid, target->api()));
    }
    return routing::textReply(page.html(), "text/html");
}

} // namespace stillframe::server::routes
