#include "server/analysis/draw_pairs.h"

#include "server/analysis/outline.h"

namespace stillframe::server::analysis {
namespace {

// From the strictest to the loosest. Object numbers shift from one build of a program to the next.
constexpr std::size_t levelCount = 6;
constexpr std::size_t lastLevelWithParameters = 3;

std::array<Keys, levelCount> keysOf(const Side& side) {
    std::array<Keys, levelCount> levels;
    const auto hash = [](const auto&... texts) {
        return std::hash<std::string>()(((texts + '\n') + ...));
    };
    for (std::size_t at = 0; at < side.draws.size(); ++at) {
        const protocol::Event& draw = side.draws[at];
        const protocol::DrawBindings& bound = side.bindings[at];
        const std::uint64_t whole =
            hash(draw.call, draw.parameters, bound.program, bound.targets, side.markersAt(at));
        levels[0].push_back(whole ^ bound.setUp);
        levels[1].push_back(bound.setUp);
        levels[2].push_back(whole);
        levels[3].push_back(hash(draw.call, draw.parameters));
        levels[4].push_back(hash(draw.call, bound.program));
        levels[5].push_back(hash(draw.call));
    }
    return levels;
}

} // namespace

Side::Side(replay::Capture& opened, std::uint64_t number, Caller& caller, replay::Capture* listed)
    : capture(opened), frame(number == 0 ? 0 : opened.frame(number).number) {
    replay::Capture& lists = listed != nullptr ? *listed : opened;
    const auto& allBindings = lists.askOnce<protocol::GetBindings>(caller);
    outline = makeOutline(lists.events(caller), allBindings);
    for (const protocol::Event& event : lists.events(caller)) {
        if (event.kind == protocol::Event::Kind::Draw && (frame == 0 || event.frame == frame)) {
            draws.push_back(event);
            bindings.push_back(allBindings.at(event.draw - 1));
        }
    }
}

std::string Side::markersAt(std::size_t position) const {
    return markerPath(outline, outline.draws.at(numberAt(position) - 1).node);
}

std::string Side::describe(std::size_t position) const {
    const std::string path = markersAt(position);
    return fmt::format("{}({}); {}; {}{}", draws[position].call, draws[position].parameters,
                       bindings[position].program, bindings[position].targets,
                       path.empty() ? "" : "; in " + path);
}

std::vector<Step> pairDraws(const Side& a, const Side& b) {
    const auto keysA = keysOf(a);
    const auto keysB = keysOf(b);
    std::vector<KeyPair> levels;
    for (std::size_t level = 0; level < levelCount; ++level) {
        // Where the same draws come in the same order, a stricter key could only mislead.
        if (level <= lastLevelWithParameters && keysA.at(level) == keysB.at(level))
            levels.clear();
        levels.push_back({keysA.at(level), keysB.at(level)});
    }
    return align(levels);
}

} // namespace stillframe::server::analysis
