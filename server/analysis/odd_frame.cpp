#include "server/analysis/odd_frame.h"

#include "protocol/link/inspection_messages.h"
#include "server/support/words.h"

#include <charconv>
#include <cmath>

namespace stillframe::server::analysis {
namespace {

// In a longer frame, only draws whose own calls are unlike both neighbours' are looked into.
constexpr std::size_t mostDrawsInFull = 200;
// Each of a resource's digests reads all of it.
constexpr std::size_t mostDrawsWithContents = 64;

using Inputs = std::map<std::string, std::string>;

// Empty unless it is a list of numbers.
std::vector<double> numbersIn(std::string_view text) {
    constexpr std::string_view between = " ,;()[]{}\n";
    std::vector<double> numbers;
    for (std::size_t at = 0; (at = text.find_first_not_of(between, at)) != text.npos;) {
        const auto [end, error] =
            std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back());
        if (error != std::errc())
            return {};
        at = end - text.data();
    }
    return numbers;
}

Inputs inputsOf(const Side& side, std::size_t position, bool withContents, Caller& caller) {
    const std::uint32_t draw = side.numberAt(position);
    Inputs inputs{{"its arguments", side.draws[position].parameters},
                  {"its program", side.bindings[position].program},
                  {"its targets", side.bindings[position].targets}};
    for (const protocol::Stage& stage :
         side.capture.ask(protocol::GetPipeline{{}, draw}, caller).stages) {
        if (!stage.used)
            continue;
        const std::string_view name = protocol::stageNames.at(std::size_t(stage.id));
        for (const protocol::Property& one : stage.properties)
            inputs[fmt::format("{} {}{}{}", name, one.group, one.group.empty() ? "" : " ",
                               one.name)] = one.value;
    }
    if (!withContents)
        return inputs;
    for (const protocol::Resource& resource :
         side.capture.ask(protocol::GetResources{.draw = draw, .onlyUsed = true}, caller))
        if (resource.digest && resource.writtenBy.empty())
            inputs["the contents of " + resource.id] = fmt::format("#{:016x}", *resource.digest);
    return inputs;
}

// For each draw of `b`, its counterpart in `a`.
std::vector<std::optional<std::size_t>> counterparts(const Side& a, const Side& b) {
    std::vector<std::optional<std::size_t>> found(b.draws.size());
    for (const Step& step : pairDraws(a, b))
        if (step.b)
            found[*step.b] = step.a;
    return found;
}

Lines missingDraws(const Side& before, const Side& odd, const Side& after) {
    const auto oddOfBefore = counterparts(odd, before);
    const auto oddOfAfter = counterparts(odd, after);
    const auto afterOfBefore = counterparts(after, before);
    Lines lines;
    for (std::size_t at = 0; at < before.draws.size(); ++at)
        if (const std::optional<std::size_t> later = afterOfBefore[at];
            later && !oddOfBefore[at] && !oddOfAfter[*later])
            lines.push_back(fmt::format("it lacks what they draw as draws {} and {}: {}",
                                        before.numberAt(at), after.numberAt(*later),
                                        before.describe(at)));
    return lines;
}

std::string changeText(const std::string& name, const std::string& before, const std::string& odd,
                       const std::string& after) {
    if (odd.starts_with('#'))
        return name + " differ";
    return fmt::format("{} is {}, where they have {}{}", name, odd, before,
                       before == after ? "" : " and " + after);
}

} // namespace

bool standsOut(std::string_view before, std::string_view odd, std::string_view after) {
    constexpr double timesFurther = 4;
    if (odd == before || odd == after)
        return false;
    if (before == after)
        return true;
    const std::array lists{numbersIn(before), numbersIn(odd), numbersIn(after)};
    const auto& [a, b, c] = lists;
    if (a.size() != b.size() || c.size() != b.size())
        return false;
    // Of the whole list, since one number of a turning matrix may well turn back.
    double toNearer = 0;
    double between = 0;
    for (std::size_t at = 0; at < b.size(); ++at) {
        if (!std::isfinite(b[at]) && std::isfinite(a[at]) && std::isfinite(c[at]))
            return true;
        toNearer = std::max(toNearer, std::min(std::abs(b[at] - a[at]), std::abs(b[at] - c[at])));
        between = std::max(between, std::abs(a[at] - c[at]));
    }
    return toNearer > timesFurther * between;
}

Lines whatSetsApart(const Side& before, const Side& odd, const Side& after, Caller& caller) {
    Lines lines = missingDraws(before, odd, after);
    const auto inBefore = counterparts(before, odd);
    const auto inAfter = counterparts(after, odd);
    std::vector<std::array<std::size_t, 3>> suspects;
    for (std::size_t at = 0; at < odd.draws.size(); ++at) {
        const std::optional<std::size_t> earlier = inBefore[at];
        const std::optional<std::size_t> later = inAfter[at];
        const std::uint64_t setUp = odd.bindings[at].setUp;
        if (!earlier && !later)
            lines.push_back(
                fmt::format("only it has draw {}: {}", odd.numberAt(at), odd.describe(at)));
        else if (earlier && later &&
                 (odd.draws.size() <= mostDrawsInFull ||
                  (before.bindings[*earlier].setUp != setUp &&
                   after.bindings[*later].setUp != setUp)))
            suspects.push_back({*earlier, at, *later});
    }

    // What one draw is given wrongly often stays for the next ones.
    std::set<std::string> told;
    const bool withContents = suspects.size() <= mostDrawsWithContents;
    for (const auto& [earlier, at, later] : suspects) {
        const Inputs a = inputsOf(before, earlier, withContents, caller);
        const Inputs c = inputsOf(after, later, withContents, caller);
        for (const auto& [name, value] : inputsOf(odd, at, withContents, caller)) {
            if (!a.contains(name) || !c.contains(name) || !standsOut(a.at(name), value, c.at(name)))
                continue;
            const std::string change = changeText(name, a.at(name), value, c.at(name));
            if (told.insert(change).second)
                lines.push_back(
                    fmt::format("draw {}, {}: {}", odd.numberAt(at), odd.draws[at].call, change));
        }
    }
    return lines;
}

} // namespace stillframe::server::analysis
