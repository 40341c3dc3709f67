#include "server/routing/request.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::routing {

bool isPushed(debuggee::Debuggee& target, const Node& layer) {
    return std::ranges::count(target.settings()->layers, layer.tag) > 0;
}

std::string Request::nodeUrl() const {
    std::string url;
    for (const Node* node : m_call.path)
        url += node->name.empty() ? "" : '/' + node->name;
    return url;
}

std::optional<Value> Request::argument(std::string_view name) const {
    std::optional<Value> last;
    for (const Step& step : m_arguments) {
        if (sameName(step.name, name))
            last.emplace(std::string(name), step.value.value_or(""));
    }
    return last;
}

Value Request::requiredArgument(std::string_view name) const {
    if (const std::optional<Value> given = argument(name))
        return *given;
    throw Error(Fault::BadValue, "{0} needs {1}. Write {0}?{1}=VALUE.", m_call.command->name, name);
}

bool Request::reachable(const Node& node) const {
    return !node.isLayer || isPushed(*m_target, node);
}

replay::Capture& Request::capture(IfNone ifNone) {
    if (!m_capture) // taking one would hold the program
        m_capture = m_target->openCapture(m_caller, m_onlyLooks ? IfNone::Fail : ifNone);
    return *m_capture;
}

} // namespace stillframe::server::routing
