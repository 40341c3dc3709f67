// The routes at /PID/API/: the layer stack, and stepping.
#include "server/routes/routes.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::routes {
namespace {

const Node& layerNamed(const Node& api, const Value& name) {
    std::vector<std::string> known;
    for (const Node& layer : api.children) {
        if (sameName(layer.tag, name.text()) || sameName(layer.name, name.text()))
            return layer;
        known.push_back(layer.tag);
    }
    name.reject("one of " + join(known));
}

Reply pushLayer(Request& request) {
    const Value& name = request.value();
    const Node& layer = layerNamed(request.node(), name);
    const auto settings = request.settings().lock();
    if (std::ranges::count(settings->layers, layer.tag) == 0)
        settings->layers.push_back(layer.tag);
    return routing::htmlReply("OK");
}

Reply popLayer(Request& request) {
    std::string name;
    if (const auto settings = request.settings().lock(); !settings->layers.empty()) {
        name = settings->layers.back();
        settings->layers.pop_back();
    } else {
        throw Error(Fault::WrongState, "the layer stack is empty. Send PushLayer=NAME first.");
    }
    const Value popped("PopLayer", name);
    if (const Node& layer = layerNamed(request.node(), popped); layer.onPop)
        layer.onPop(request);
    return routing::htmlReply(name);
}

void showStack(Request& request, Element xml) {
    Element stack = xml.add("LayerStack");
    const auto settings = request.settings().lock();
    for (const std::string& name : settings->layers)
        stack.add("Layer", name);
}

void stepFrame(Request& request) {
    const std::uint64_t frames = request.number("FrameCount", 1).value_or(1);
    request.target().capture({.first = frames - 1, .stepping = true}, request.caller());
}

Node frameRoutes(const launch::Wrapper& wrapper) {
    Node api = layerStackRoutes();
    api.action("StepFrame", "Runs FrameCount frames, and captures the last", stepFrame)
        .withArguments({"FrameCount"});
    addLiveFrames(api);
    addTimeControl(api);
    addFrameCapture(api);
    addFrameDebugger(api, wrapper);
    addFrameProfiler(api);
    addLogger(api);
    return api;
}

void prune(Node& node, const launch::Wrapper& wrapper) {
    const auto absent = [&](const routing::Command& command) {
        return command.needs && !wrapper.capabilities.features.contains(*command.needs);
    };
    for (const routing::Command& command : node.commands) {
        if (absent(command))
            node.lacks.push_back({command.name, explainLack(*command.needs, wrapper.api)});
    }
    node.commands.remove_if(absent);
    for (Node& child : node.children)
        prune(child, wrapper);
}

} // namespace

Node layerStackRoutes() {
    Node api = routing::makeRoot("the API's root");
    api.command("PushLayer", "Makes a layer reachable", pushLayer).withValue().acting();
    api.command("PopLayer", "Takes off the last layer that was pushed", popLayer).acting();
    api.xml("ShowStack", "The pushed layers, from the bottom", showStack);
    return api;
}

std::map<std::string, Node> apiRoutes(const std::vector<launch::Wrapper>& wrappers,
                                      Node (*forKernels)()) {
    std::map<std::string, Node> roots;
    for (const launch::Wrapper& wrapper : wrappers) {
        roots[wrapper.api] = wrapper.runsKernels ? forKernels() : frameRoutes(wrapper);
        prune(roots[wrapper.api], wrapper);
    }
    return roots;
}

} // namespace stillframe::server::routes
