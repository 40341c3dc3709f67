#include "server/analysis/first_difference.h"

#include "server/analysis/output_difference.h"
#include "server/support/side_by_side.h"

#include <algorithm>
#include <map>
#include <utility>

namespace stillframe::server::analysis {
namespace {

using protocol::Output;
using protocol::OutputContents;
using Moment = protocol::ReadOutput::When;
using Hash = std::optional<std::uint64_t>;

// One output of one draw.
struct Place {
    const Side* side = nullptr;
    std::uint32_t draw = 0;
    Output output;
};

// What a binding reaches in A and in B. A place has no side if that draw lacks the binding.
using Pair = std::array<Place, 2>;

bool isWhole(const Pair& pair) {
    return pair[0].side != nullptr && pair[1].side != nullptr;
}

bool isWritten(const Pair& pair) {
    return pair[0].output.written || pair[1].output.written;
}

std::string keyOf(const Pair& pair) {
    std::string key;
    for (const auto& [side, draw, one] : pair)
        key += fmt::format("{} {} {} {} {} {};", one.resource, one.aspect ? int(*one.aspect) : -1,
                           one.mip, one.layer, one.offset, one.size);
    return key;
}

class Search {
public:
    Search(const Side& a, const Side& b, Tolerance tolerance, Caller& caller)
        : m_sides{&a, &b}, m_tolerance(tolerance), m_caller(caller) {}

    Comparison run(std::span<const Step> steps) {
        for (m_giver = 0; m_giver < 2 && (m_giver == 0 || m_foundUnlike); ++m_giver) {
            restart();
            for (std::size_t at = 0; at < steps.size(); ++at) {
                m_caller.checkPresent();
                m_caller.report({"Comparing the draws", at, steps.size()});
                if (auto found = examine(steps, at)) {
                    m_result.first = std::move(found);
                    steps = steps.first(at);
                }
            }
        }
        restart();
        if (!m_result.first)
            findInherited();
        return std::move(m_result);
    }

private:
    OutputContents read(const Place& place, Moment moment) const {
        OutputContents contents = place.side->capture.ask(
            protocol::ReadOutput{{}, place.draw, moment, place.output}, m_caller);
        if (!std::ranges::all_of(contents.images, [&](const protocol::Image& image) {
                return image.consistent() &&
                       image.pixels.size() == contents.images[0].pixels.size();
            }))
            throw Error(Fault::Failed, "the player's picture is malformed. Try again.");
        return contents;
    }

    std::array<Hash, 2> hashesOf(const Pair& pair, Moment moment) const {
        return sideBySide(m_caller, [&](std::size_t side, Caller& caller) {
            const Place& place = pair.at(side);
            const protocol::ReadOutput request{{}, place.draw, moment, place.output, true};
            return place.side != nullptr ? place.side->capture.ask(request, caller).hash : Hash();
        });
    }

    bool alike(const Pair& pair, Moment moment) {
        const auto [ofA, ofB] = hashesOf(pair, moment);
        if (!ofA || !ofB)
            m_result.notCompared.insert(titleOf(pair[ofA ? 1 : 0].output) + ": it cannot be read");
        return !ofA || !ofB || ofA == ofB;
    }

    // Each checkpoint's player has a replay of its own.
    void startAfresh(const Side& side) const {
        std::uint64_t frame = 0;
        for (const protocol::Event& draw : side.draws)
            if (std::exchange(frame, draw.frame) != draw.frame)
                side.capture.ask(protocol::ListOutputs{{}, draw.draw, true}, m_caller);
    }

    void restart() {
        for (const Side* side : m_sides)
            startAfresh(*side);
        m_levelled.clear();
    }

    std::vector<Pair> pairsOf(const Step& step) const {
        std::vector<Pair> pairs;
        std::map<std::pair<std::string, std::uint32_t>, std::size_t> positions;
        for (std::size_t at = 0; at < 2; ++at) {
            const std::optional<std::size_t> position = at == 0 ? step.a : step.b;
            if (!position)
                continue;
            const std::uint32_t draw = m_sides.at(at)->numberAt(*position);
            for (Output& output :
                 m_sides.at(at)->capture.ask(protocol::ListOutputs{{}, draw}, m_caller)) {
                const auto [found, isNew] =
                    positions.try_emplace({output.binding, output.part}, pairs.size());
                if (isNew)
                    pairs.emplace_back();
                pairs[found->second].at(at) = {m_sides.at(at), draw, std::move(output)};
            }
        }
        return pairs;
    }

    // Gives one draw what the other finds. False if they still find something different.
    bool level(const Pair& pair) {
        if (alike(pair, Moment::Before))
            return true;
        m_foundUnlike = true;
        const Place& taker = pair.at(1 - m_giver);
        OutputContents given = read(pair.at(m_giver), Moment::Before);
        if (!unlikeShapes(given, read(taker, Moment::Before)).empty())
            return false;
        taker.side->capture.ask(
            protocol::ReplaceOutput{{}, taker.draw, taker.output, std::move(given)}, m_caller);
        return alike(pair, Moment::Before);
    }

    // A race, such as that of atomics, makes even one capture differ from itself.
    bool varies(const Pair& pair, Moment moment) {
        // Races are mostly in buffers, and often come out the same several times running.
        const int runs = pair[0].output.aspect || pair[1].output.aspect ? 3 : 8;
        m_levelled.clear();
        std::array<Hash, 2> last;
        for (int run = 0; run < runs; ++run) {
            for (const Place& place : pair)
                if (place.side != nullptr)
                    startAfresh(*place.side);
            const std::array<Hash, 2> hashes = hashesOf(pair, moment);
            const bool steady = std::exchange(last, hashes) == hashes || run == 0;
            // The difference that was seen must also come again.
            if (steady && last[0] != last[1])
                continue;
            m_varying.insert(keyOf(pair));
            m_result.notCompared.insert(titleOf(pair[pair[0].side != nullptr ? 0 : 1].output) +
                                        ": it differs only in some replays");
            return true;
        }
        return false;
    }

    // What the draws found in an output that could not be levelled, or that only one of them has.
    using Found = std::array<OutputContents, 2>;

    std::string compare(const Pair& pair, const std::optional<Found>& found) {
        if (!isWhole(pair) && found) {
            const std::size_t at = pair[0].side != nullptr ? 0 : 1;
            const OutputContents after = read(pair.at(at), Moment::After);
            return describeDifference(pair.at(at).output, {nullptr, &after},
                                      {nullptr, &found->at(at)}, m_tolerance);
        }
        if (alike(pair, Moment::After))
            return {};
        const Found left{read(pair[0], Moment::After), read(pair[1], Moment::After)};
        return describeDifference(pair[0].output, {found ? found->data() : nullptr, left.data()},
                                  {found ? &(*found)[1] : nullptr, &left[1]}, m_tolerance);
    }

    // How many of those steps leave their outputs alike, as long as they have the first one's.
    // Both replays then stand after the last of them, unless `overran` is set.
    struct Run {
        std::size_t alike = 0;
        bool overran = false;
    };

    Run runOn(std::span<const Step> steps) {
        constexpr std::uint32_t longestRun = 256;
        const auto drawAt = [&](std::size_t side, std::size_t at) -> const protocol::Event* {
            const std::optional<std::size_t> position = side == 0 ? steps[at].a : steps[at].b;
            return position ? &m_sides.at(side)->draws[*position] : nullptr;
        };
        const auto follows = [&](std::size_t side, std::uint32_t at) {
            const protocol::Event* draw = drawAt(side, at);
            return draw != nullptr && draw->frame == drawAt(side, 0)->frame &&
                   draw->draw == drawAt(side, 0)->draw + at;
        };
        std::uint32_t most = 1;
        while (most < std::min<std::size_t>(steps.size(), m_runLength) && follows(0, most) &&
               follows(1, most))
            ++most;
        m_runLength = std::min(2 * m_runLength, longestRun);
        const auto [a, b] = sideBySide(m_caller, [&](std::size_t side, Caller& caller) {
            return m_sides.at(side)->capture.ask(
                protocol::HashOutputs{{}, drawAt(side, 0)->draw, most}, caller);
        });
        return {std::size_t(std::ranges::mismatch(a, b).in1 - a.begin()), a != b};
    }

    // It may move `position` on, over steps that are alike.
    std::optional<FirstDifference> examine(std::span<const Step> steps, std::size_t& position) {
        const Step& step = steps[position];
        std::vector<Pair> pairs = pairsOf(step);
        const std::size_t all = pairs.size();
        std::erase_if(pairs, [&](const Pair& pair) {
            return m_varying.contains(keyOf(pair)) || (!isWhole(pair) && !isWritten(pair));
        });
        for (const Pair& pair : pairs)
            if (isWhole(pair) && isWritten(pair))
                m_written.try_emplace(keyOf(pair), pair);
        // Most draws go on with outputs that are known to be alike.
        if (std::ranges::all_of(pairs,
                                [&](const Pair& one) { return m_levelled.contains(keyOf(one)); })) {
            if (step.a && step.b && pairs.size() == all && m_overruns < mostOverruns) {
                const Run run = runOn(steps.subspan(position));
                if (run.overran) {
                    ++m_overruns;
                    m_levelled.clear();
                }
                if (run.alike != 0) {
                    position += run.alike - 1;
                    return std::nullopt;
                }
            } else if (std::ranges::all_of(pairs, [&](const Pair& one) {
                           return !isWritten(one) || alike(one, Moment::After);
                       }))
                return std::nullopt;
            // An upload may have come between. Looking at that means going back.
            m_levelled.clear();
        }
        std::vector<std::optional<Found>> found(pairs.size());
        for (std::size_t at = 0; at < pairs.size(); ++at) {
            if (isWhole(pairs[at]) && level(pairs[at])) {
                m_levelled.insert(keyOf(pairs[at]));
                continue;
            }
            m_levelled.erase(keyOf(pairs[at]));
            Found& both = found[at].emplace();
            for (std::size_t side = 0; side < 2; ++side)
                if (pairs[at].at(side).side != nullptr)
                    both.at(side) = read(pairs[at].at(side), Moment::Before);
        }
        std::vector<std::string> texts(pairs.size());
        for (std::size_t at = 0; at < pairs.size(); ++at)
            if (isWritten(pairs[at]))
                texts[at] = compare(pairs[at], found[at]);
        FirstDifference difference{step};
        for (std::size_t at = 0; at < pairs.size(); ++at)
            if (!found[at])
                difference.blameless.insert(pairs[at][0].output.binding);
        // The first that is steady settles it, and each look costs replays.
        for (std::size_t at = 0; at < pairs.size(); ++at)
            if (!texts[at].empty() &&
                (!difference.outputs.empty() || !varies(pairs[at], Moment::After)))
                difference.outputs.push_back(texts[at]);
        return difference.outputs.empty() ? std::nullopt : std::optional(std::move(difference));
    }

    void findInherited() {
        for (const auto& [key, pair] : m_written) {
            const auto [ofA, ofB] = hashesOf(pair, Moment::FrameEnd);
            if (!ofA || !ofB || ofA == ofB || m_varying.contains(key))
                continue;
            const Found left{read(pair[0], Moment::FrameEnd), read(pair[1], Moment::FrameEnd)};
            const std::string text = describeDifference(pair[0].output, {nullptr, left.data()},
                                                        {nullptr, &left[1]}, m_tolerance);
            if (!text.empty() && (!m_result.inherited.empty() || !varies(pair, Moment::FrameEnd)))
                m_result.inherited.push_back(text);
        }
    }

    std::array<const Side*, 2> m_sides;
    Tolerance m_tolerance;
    Caller& m_caller;
    // Going back costs a replay. Within a tolerance, or on two drivers, every run would end so.
    static constexpr int mostOverruns = 3;
    int m_overruns = 0;
    std::uint32_t m_runLength = 4;
    std::size_t m_giver = 0; // the side whose contents both get
    bool m_foundUnlike = false;
    // All by keyOf.
    std::set<std::string> m_levelled; // alike, as the replays stand
    std::set<std::string> m_varying;
    std::map<std::string, Pair> m_written;
    Comparison m_result;
};

} // namespace

Comparison compareDraws(const Side& a, const Side& b, const std::vector<Step>& steps,
                        Tolerance tolerance, Caller& caller) {
    return Search(a, b, tolerance, caller).run(steps);
}

} // namespace stillframe::server::analysis
