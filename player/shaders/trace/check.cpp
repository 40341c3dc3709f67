#include "player/shaders/trace/check.h"

#include "player/player_loop.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace stillframe::tracing {

using player::BadRequest;
using protocol::Match;

namespace {

protocol::ComparedOutput compareMemory(const std::string& id, const base::Bytes& traced,
                                       const base::Bytes& real) {
    const auto [ours, theirs] = std::ranges::mismatch(traced, real);
    if (ours == traced.end() || theirs == real.end()) {
        const std::string size = fmt::format("{} bytes", traced.size());
        return {Match::Equal, id, size, size};
    }
    const std::size_t offset = std::size_t(ours - traced.begin()) / 4 * 4;
    const auto wordOf = [&](const base::Bytes& bytes) {
        std::uint32_t word = 0;
        std::memcpy(&word, &bytes[offset], std::min<std::size_t>(4, bytes.size() - offset));
        return fmt::format("{:#010x}", word);
    };
    return {Match::Differs, fmt::format("{} at byte {}", id, offset), wordOf(traced), wordOf(real)};
}

} // namespace

void checkSample(const protocol::ShaderInvocation& wanted, int samples) {
    if (const std::uint32_t count = std::max(samples, 1); wanted.sample.value_or(0) >= count)
        throw BadRequest(fmt::format("the target has no sample {}. Give a number from 0 to {}.",
                                     wanted.sample.value_or(0), count - 1));
}

std::size_t chooseFragment(const std::vector<protocol::Fragment>& all,
                           const protocol::ShaderInvocation& wanted, std::uint32_t draw) {
    const std::string place = fmt::format(
        "{}pixel {},{}", wanted.sample ? fmt::format("sample {} of ", *wanted.sample) : "",
        wanted.x, wanted.y);
    if (all.empty())
        throw BadRequest(fmt::format("draw {} does not cover {}. FD/PixelHistory.xml lists the "
                                     "draws that do.",
                                     player::numberOf(draw), place));
    std::optional<std::size_t> best;
    std::set<std::uint32_t> primitives;
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (const auto primitive = all[at].primitive)
            primitives.insert(*primitive);
        if (wanted.fragment.value_or(at) == at &&
            (!wanted.primitive || wanted.primitive == all[at].primitive) &&
            (!best || all[at].fate >= all[*best].fate))
            best = at;
    }
    if (!best && wanted.primitive && !primitives.empty())
        throw BadRequest(fmt::format("primitive {} of draw {} does not cover {}. Give one of: {}.",
                                     wanted.primitive.value_or(0), player::numberOf(draw), place,
                                     fmt::join(primitives, ", ")));
    if (!best)
        throw BadRequest(fmt::format(
            "{}. Give fragment= from 0 to {}.",
            wanted.primitive
                ? fmt::format("the primitives of draw {} have no numbers", player::numberOf(draw))
                : fmt::format("draw {} has no fragment {} at {}", player::numberOf(draw),
                              wanted.fragment.value_or(0), place),
            all.size() - 1));
    if (!isShaded(all[*best]))
        throw BadRequest(fmt::format(
            "draw {} does not cover {} with that fragment: it is {} "
            "before its shader runs. Trace a vertex instead.",
            player::numberOf(draw), place,
            std::array{"clipped", "culled", "scissored"}.at(std::size_t(all[*best].fate))));
    return *best;
}

std::string whyNoInvocation(const protocol::ShaderInvocation& wanted, std::uint32_t draw,
                            std::size_t count) {
    return fmt::format("draw {} has no invocation {} for primitive {} in that stage. {}",
                       player::numberOf(draw), wanted.y, wanted.x,
                       count != 0 ? fmt::format("Give invocation= from 0 to {}.", count - 1)
                                  : "Both count from 0, within an instance.");
}

void checkStores(protocol::ShaderTrace& trace, const std::vector<Output>& traced,
                 const std::vector<Output>& real, double tolerance) {
    if (trace.ending == protocol::ShaderTrace::Ending::Cut)
        return concludeCheck(trace, "it is cut before its end.");
    const auto pathOf = [](const Output& one) { return one.leaf.path; };
    if (!std::ranges::equal(traced, real, {}, pathOf, pathOf))
        trace.compared.push_back({Match::Differs, "the number or the order of its outputs",
                                  fmt::to_string(traced.size()), fmt::to_string(real.size())});
    else
        for (std::size_t at = 0; at < traced.size(); ++at)
            trace.compared.push_back(compare(traced[at], real[at].scalars, tolerance));
    concludeCheck(trace, "the shader sets no output.");
}

void checkMemory(protocol::ShaderTrace& trace, Memory traced, const std::function<Memory()>& real) {
    const Memory first = real();
    if (traced != first && first != real())
        return concludeCheck(trace, "the dispatch itself writes other values each time it runs.");
    for (const auto& [id, bytes] : first)
        trace.compared.push_back(compareMemory(id, traced[id], bytes));
    concludeCheck(trace, "the dispatch writes no buffer or image.");
}

void concludeCheck(protocol::ShaderTrace& trace, const std::string& whyNone) {
    trace.match = trace.compared.empty() ? Match::Unchecked : Match::Equal;
    if (trace.compared.empty())
        trace.warnings.push_back("The trace is not checked against the real draw: " + whyNone);
    for (const protocol::ComparedOutput& one : trace.compared) {
        trace.match = std::max(trace.match, one.match);
        if (one.match == Match::Differs)
            trace.warnings.push_back(fmt::format(
                "The trace differs from the real draw: {} is {} here, but {} there. The shader may "
                "use an undefined value, depend on the order of invocations, or magnify rounding.",
                one.name, one.traced, one.real));
    }
}

} // namespace stillframe::tracing
