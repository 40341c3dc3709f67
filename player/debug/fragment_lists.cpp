#include "player/debug/fragment_lists.h"

namespace stillframe::player {
namespace {

Result checked(Result result) {
    if (!result.whyNot.empty())
        throw Refusal(result.whyNot);
    return result;
}

} // namespace

Variant FragmentLists::variantOf(UpTo last, FragmentChoice choice) const {
    constexpr std::pair<UpTo, Test> tests[] = {{UpTo::Clipping, Test::ViewClipping},
                                               {UpTo::Clipping, Test::UserClipping},
                                               {UpTo::Culling, Test::Culling},
                                               {UpTo::Scissors, Test::Scissor},
                                               {UpTo::AlphaTest, Test::Alpha}};
    choice.sample = m_question.sample;
    choice.exactSize = m_question.exact;
    Variant variant{.draw = m_draw,
                    .wanted = Variant::Wanted::OneFragment,
                    .pixel = m_question.at,
                    .target = m_question.choice,
                    .shader =
                        last < UpTo::Shader ? Variant::Shader::Identifying : Variant::Shader::Own,
                    .fragment = std::move(choice)};
    for (const auto& [from, test] : tests)
        if (last < from)
            variant.without.add(test);
    return variant;
}

Result FragmentLists::one(UpTo last, FragmentChoice choice) {
    return checked(m_backend.runOne(variantOf(last, std::move(choice))));
}

Fragments FragmentLists::list(UpTo last, const Fragments* known) {
    const Result first = one(last, {});
    if (known != nullptr && first.fragments == known->size() &&
        first.fragments < FragmentChoice::most)
        return *known;
    Fragments all(std::min(first.fragments, 1U), first.fragment);
    std::vector<Variant> rest;
    for (std::uint32_t number = 1; number < first.fragments; ++number)
        rest.push_back(variantOf(last, {number}));
    for (Result& result : m_backend.run(rest))
        all.push_back(checked(std::move(result)).fragment);
    return all;
}

bool FragmentLists::anyPasses(TestSet without) {
    return m_backend.runOne({.draw = m_draw, .without = without, .pixel = m_question.at}).samples !=
           0;
}

std::optional<Positions> align(const Fragments& all, const Fragments& some, SameFragment same,
                               bool cut, bool fromEnd) {
    Positions positions;
    for (std::size_t step = 0; step < all.size() && positions.size() < some.size(); ++step) {
        const std::size_t at = fromEnd ? all.size() - 1 - step : step;
        if ((all.size() == some.size() && !cut) ||
            same(all[at], some[fromEnd ? some.size() - 1 - positions.size() : positions.size()]))
            positions.push_back(at);
    }
    std::ranges::sort(positions);
    return cut || positions.size() == some.size() ? std::optional(positions) : std::nullopt;
}

} // namespace stillframe::player
