#include "server/routing/router.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::routing {
namespace {

using debuggee::Debuggee;
using Path = std::vector<const Node*>;

struct Address {
    const Node* root = nullptr;
    std::optional<os::ProcessId> pid; // empty for `latest`
    std::string api;                  // empty for any
    std::size_t steps = 0;            // how many it took
};

struct Chain {
    std::vector<Call> calls;
    std::vector<Step> arguments;
};

Address readAddress(const Site& site, const std::vector<Step>& steps) {
    const bool latest = sameName(steps[0].name, "latest");
    const bool numbered = steps[0].name.find_first_of("0123456789") == 0;
    if (steps[0].value || !(latest || numbered))
        return {&site.serverRoutes};
    Address address{&site.processRoutes, std::nullopt, "", 1};
    if (numbered)
        address.pid = Value("The PID", steps[0].name).integer(0, INT32_MAX);
    if (steps.size() == 1 || site.processRoutes.findCommand(steps[1].name))
        return address;
    for (const launch::Wrapper& wrapper : site.runtime.wrappers) {
        if (sameName(wrapper.api, steps[1].name) && !steps[1].value)
            return {&site.apiRoutes.at(wrapper.api), address.pid, wrapper.api, 2};
    }
    throw Error(Fault::NotFound, "there is no wrapper for the API '{}'. After the PID, name {}.",
                steps[1].name, launch::apiNames(site.runtime.wrappers));
}

std::shared_ptr<Debuggee> findTarget(Site& site, const Address& address, Caller& caller) {
    const std::string apis =
        address.api.empty() ? launch::apiNames(site.runtime.wrappers) : address.api;
    for (StallTimer timer(site.runtime.timeouts.target);; std::this_thread::sleep_for(waitSlice)) {
        if (auto target = site.processes.find(address.pid, address.api))
            return target;
        for (const std::string& host : launch::hostsOf(site.runtime.wrappers, address.api)) {
            if (auto target = site.processes.find(address.pid, host))
                return target;
        }
        if (address.pid)
            throw Error(Fault::NotFound, "no process {} uses {}. /Process.xml lists those that do.",
                        *address.pid, apis);
        if (timer.stalled())
            throw Error(Fault::TimedOut,
                        "no process made an {} call within {} s. Ask again, or raise --timeout.",
                        apis, site.runtime.timeouts.target.count());
        caller.checkPresent();
    }
}

std::vector<std::string> argumentsAt(const Path& path, const Chain& chain) {
    std::vector<std::string> names{"Stream"};
    for (const Node* node : path)
        names.insert(names.end(), node->arguments.begin(), node->arguments.end());
    if (!chain.calls.empty()) {
        const std::vector<std::string>& own = chain.calls.back().command->arguments;
        names.insert(names.end(), own.begin(), own.end());
    }
    return names;
}

[[noreturn]] void failUnknown(const Step& step, const Path& path, const Chain& chain) {
    for (const Node* above : path) {
        if (const Lack* lack = above->findLack(step.name))
            throw Error(Fault::NotFound, "{}", lack->explanation);
    }
    const Node& node = *path.back();
    std::vector<std::string> names;
    for (const Node& child : node.children)
        names.push_back(child.name + '/');
    for (const Command& command : node.commands)
        names.push_back(command.name);
    if (chain.calls.empty())
        throw Error(Fault::NotFound, "there is no '{}' in {}. Use one of: {}.", step.name,
                    node.title, join(names));
    throw Error(Fault::NotFound,
                "'{}' is neither an argument of {} nor a command of {}. The arguments are: {}.",
                step.name, chain.calls.back().command->name, node.title,
                join(argumentsAt(path, chain)));
}

void addCall(Chain& chain, const Path& path, const Command& command, const Step& step) {
    if (command.needsValue && !step.value)
        throw Error(Fault::BadValue, "{0} needs a value. Write {0}=VALUE.", command.name);
    if (step.value && !command.needsValue && !command.get)
        throw Error(Fault::BadValue, "{} takes no value. Leave out the '='.", command.name);
    chain.calls.push_back({path, &command, step.value});
}

Chain readChain(const Site& site, const Node& root, std::span<const Step> steps) {
    Chain chain;
    Path path{&root};
    bool dangling = true; // the last node that was named has no command yet
    for (const Step& step : steps) {
        const auto named = [&](const std::string& name) { return sameName(name, step.name); };
        if (std::ranges::any_of(argumentsAt(path, chain), named)) {
            chain.arguments.push_back(step);
            continue;
        }
        // After a command, a chain may go on in a node further up: TC?Speed=0&FC/Capture
        const auto knows = [&](const Node* node) {
            return node->findCommand(step.name) || (!step.value && node->findChild(step.name));
        };
        Path from = path;
        while (!dangling && from.size() > 1 && !knows(from.back()))
            from.pop_back();
        if (!knows(from.back()))
            failUnknown(step, path, chain);
        path = std::move(from);
        const Command* command = path.back()->findCommand(step.name);
        dangling = command == nullptr;
        if (command && command->launches && !site.launcher)
            throw Error(Fault::Forbidden, "this server launches no programs for its clients. Start "
                                          "one that does: stillframe serve --allow-launch");
        if (command)
            addCall(chain, path, *command, step);
        else
            path.push_back(path.back()->findChild(step.name));
    }
    if (dangling) {
        const Command* page = path.back()->findCommand("index.html");
        chain.calls.push_back({path, page ? page : path.back()->findCommand("commands")});
    }
    return chain;
}

void checkMethod(const Chain& chain, bool hasBody, bool onlyLooks) {
    for (const Call& call : chain.calls) {
        if (call.command->needsBody && !hasBody)
            throw MethodError("POST", call.command->name +
                                          " needs a body. POST one, as with curl --data-binary.");
    }
    for (const Call& call : chain.calls) {
        const bool sets = call.command->get && call.value;
        if (onlyLooks && (call.command->acts || sets))
            throw MethodError("GET, POST", call.command->name +
                                               " changes something, which HEAD must not. Use GET.");
    }
}

void checkPushed(Debuggee& target, const Path& path) {
    for (const Node* node : path) {
        if (node->isLayer && !isPushed(target, *node))
            throw Error(Fault::WrongState, "the layer {} is not pushed. Send PushLayer={} first.",
                        node->name, node->tag);
    }
}

} // namespace

Reply route(Site& site, std::string_view url, std::optional<std::string_view> body,
            Client& client) {
    const std::vector<Step> steps = parseSteps(url);
    const Address address = steps.empty() ? Address{&site.serverRoutes} : readAddress(site, steps);
    const auto commands = std::span(steps).subspan(address.steps);
    Chain chain = readChain(site, *address.root, commands);
    checkMethod(chain, body.has_value(), client.onlyLooks());
    for (const Step& step : chain.arguments) {
        if (sameName(step.name, "Stream"))
            client.wantProgress(Value("Stream", step.value.value_or("")).number(0, 1e6));
    }
    const auto target = address.steps > 0 ? findTarget(site, address, client) : nullptr;
    // An API that is part of several can do only what the one at hand can.
    if (target && !address.api.empty() && target->api() != address.api)
        chain = readChain(site, site.apiRoutes.at(target->api()), commands);
    Reply reply;
    for (const Call& call : chain.calls) {
        if (target)
            checkPushed(*target, call.path);
        Request request(site, client, target, call, chain.arguments, body.value_or(""),
                        client.onlyLooks());
        reply = call.command->run(request);
    }
    return reply;
}

} // namespace stillframe::server::routing
