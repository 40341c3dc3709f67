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

std::uint32_t Request::requiredNumber(std::string_view name, std::uint32_t lowest) const {
    return requiredArgument(name).integer(lowest, UINT32_MAX);
}

std::string Request::text(std::string_view name, const std::string& otherwise) const {
    const auto given = argument(name);
    return given ? given->text() : otherwise;
}

bool Request::flag(std::string_view name) const {
    const auto given = argument(name);
    return given && given->boolean();
}

std::optional<std::uint32_t> Request::number(std::string_view name, std::uint32_t lowest,
                                             std::uint32_t highest) const {
    const auto given = argument(name);
    if (!given)
        return std::nullopt;
    return given->integer(lowest, highest);
}

std::optional<std::uint32_t> Request::choice(std::string_view name,
                                             const std::vector<std::string>& words) const {
    const auto given = argument(name);
    if (!given)
        return std::nullopt;
    for (std::uint32_t at = 0; at < words.size(); ++at)
        if (sameName(given->text(), words[at]))
            return at;
    given->reject("one of " + join(words));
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
