#include "server/analysis/first_difference.h"

#include "protocol/diff_messages.h"
#include "server/analysis/outline.h"

#include <algorithm>

namespace stillframe::server::analysis {
namespace {

using protocol::Image;

constexpr std::size_t firstBatch = 8;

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
        const std::uint64_t whole = hash(draw.call, draw.parameters, bound.program, bound.targets,
                                         markerPath(side.outline, side.outline.draws[at].node));
        levels[0].push_back(whole ^ bound.setUp);
        levels[1].push_back(bound.setUp);
        levels[2].push_back(whole);
        levels[3].push_back(hash(draw.call, draw.parameters));
        levels[4].push_back(hash(draw.call, bound.program));
        levels[5].push_back(hash(draw.call));
    }
    return levels;
}

struct Change {
    Image before;
    Image after;
};

Change changeOf(const Side& side, std::size_t position, Caller& caller) {
    const std::uint32_t draw = position + 1;
    Change change{side.capture.ask(protocol::GetImageBefore{{}, draw}, caller),
                  askIfAny(side.capture, protocol::GetDrawImage{{}, draw}, caller)};
    if (!change.before.consistent() || !change.after.consistent())
        throw Error(Fault::Failed, "the player's picture is malformed. Try again.");
    return change;
}

bool sameShape(const Image& one, const Image& other) {
    return one.width == other.width && one.height == other.height && one.format == other.format;
}

std::string shapeOf(const Image& image) {
    constexpr std::array formats{"8-bit", "float", "integer", "unsigned"};
    return image.pixels.empty() ? "no picture"
                                : fmt::format("{}x{} {}", image.width, image.height,
                                              formats.at(std::size_t(image.format)));
}

bool differAt(const Image& one, const Image& other, std::size_t first, std::size_t count = 1) {
    const std::size_t size = bytesPerPixel(one.format);
    return !sameShape(one, other) ||
           std::memcmp(one.pixels.data() + first * size, other.pixels.data() + first * size,
                       count * size) != 0;
}

PixelDifference compare(const Change& a, const Change& b) {
    if (!sameShape(a.after, b.after))
        return {.shapes = shapeOf(a.after) + " against " + shapeOf(b.after)};
    PixelDifference difference;
    const std::size_t width = a.after.width;
    const auto counts = [&](std::size_t first, std::size_t count) {
        return differAt(a.after, b.after, first, count) &&
               (differAt(a.after, a.before, first, count) ||
                differAt(b.after, b.before, first, count));
    };
    for (std::uint32_t y = 0; y < a.after.height; ++y) {
        if (!counts(y * width, width))
            continue;
        for (std::uint32_t x = 0; x < width; ++x) {
            if (!counts(y * width + x, 1))
                continue;
            if (difference.count++ == 0)
                std::tie(difference.x, difference.y) = std::tie(x, y);
            if (sameShape(a.before, a.after) && differAt(a.before, b.before, y * width + x))
                ++difference.differedBefore;
        }
    }
    return difference;
}

PixelDifference compareStep(const Side& a, const Side& b, const Step& step, Caller& caller) {
    if (step.a && step.b)
        return compare(changeOf(a, *step.a, caller), changeOf(b, *step.b, caller));
    const Change change = changeOf(step.a ? a : b, step.a.value_or(step.b.value_or(0)), caller);
    return compare(change, {change.before, change.before});
}

} // namespace

Side::Side(replay::Capture& opened, Caller& caller)
    : capture(opened), bindings(opened.ask(protocol::GetBindings{}, caller)),
      outline(makeOutline(opened.events(caller), bindings)) {
    for (const protocol::Event& event : opened.events(caller))
        if (event.kind == protocol::Event::Kind::Draw)
            draws.push_back(event);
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

std::optional<FirstDifference> findFirstDifference(const Side& a, const Side& b,
                                                   const std::vector<Step>& steps, Caller& caller) {
    // Looking closer means going back, so batches grow: the frame is replayed only a few times.
    std::span rest(steps);
    for (std::size_t size = firstBatch; !rest.empty(); size *= 2) {
        const std::span batch = rest.first(std::min(size, rest.size()));
        rest = rest.subspan(batch.size());
        protocol::GetPictureHashes ofA;
        protocol::GetPictureHashes ofB;
        for (const Step& step : batch) {
            if (step.a && step.b) {
                ofA.draws.push_back(*step.a + 1);
                ofB.draws.push_back(*step.b + 1);
            }
        }
        const std::vector<std::uint64_t> hashesA = a.capture.ask(ofA, caller);
        const std::vector<std::uint64_t> hashesB = b.capture.ask(ofB, caller);
        std::size_t pair = 0;
        for (const Step& step : batch) {
            if (step.a && step.b) {
                const std::size_t at = pair++;
                if (hashesA.at(at) == hashesB.at(at))
                    continue;
            }
            caller.checkPresent();
            const PixelDifference pixels = compareStep(a, b, step, caller);
            if (pixels.count != 0 || !pixels.shapes.empty())
                return FirstDifference{step, pixels};
        }
    }
    return std::nullopt;
}

} // namespace stillframe::server::analysis
