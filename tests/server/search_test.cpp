#include "server/reports/search.h"

#include <gmock/gmock.h>
#include <random>

namespace stillframe::server::reports {
namespace {

using namespace protocol;
using Kind = Step::Kind;
using testing::ElementsAre;

struct Found {
    Cut cut;
    std::vector<StepId> kept;
    int tries = 0;
};

Found search(const StepList& list, const Search::Trial& holds, const Leads& leads = {}) {
    Found found;
    Search(list, {}, leads, [&](const Cut& cut, const std::vector<bool>& kept) {
        ++found.tries;
        return holds(cut, kept) && (found.cut = cut, true);
    }).run([](std::string_view) {});
    const std::vector<bool> kept = keptSteps(list, found.cut);
    for (StepId at = 0; at < kept.size(); ++at)
        if (kept[at])
            found.kept.push_back(at);
    return found;
}

TEST(Search, FindsJustTheNeededDrawsInFewTries) {
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        StepList list;
        for (std::uint32_t draw = 1; draw <= 5000; ++draw)
            list.steps.push_back({.kind = Kind::Draw, .pass = draw / 100 + 1, .draw = draw});
        const std::set<StepId> needed{StepId(random() % 5000), StepId(random() % 5000)};
        const Found found = search(list, [&](const Cut&, const std::vector<bool>& kept) {
            return std::ranges::all_of(needed, [&](StepId step) { return kept[step]; });
        });
        EXPECT_EQ(found.kept, std::vector(needed.begin(), needed.end()));
        EXPECT_LT(found.tries, 70);
    }
}

TEST(Search, ObjectsGoWithTheirUsersAndOverwrittenStateAtOnce) {
    StepList list{
        {{.kind = Kind::Needed}, {.kind = Kind::Needed}, {.kind = Kind::Fixed, .owner = 1}}};
    for (std::uint32_t draw = 1; draw <= 1000; ++draw) {
        list.steps.push_back({.kind = Kind::State, .needs = {draw % 2}, .slot = 7});
        list.steps.push_back({.kind = Kind::Draw, .draw = draw});
    }
    const StepId last = 3 + 2 * 500 + 1;
    const Found found = search(
        list, [&](const Cut&, const std::vector<bool>& kept) { return kept[last - 1]; }, {501});
    EXPECT_THAT(found.kept, ElementsAre(1, 2, last - 1, last));
    EXPECT_LT(found.tries, 10);
}

TEST(Search, NarrowsADrawToWholePrimitivesAndInstances) {
    const StepList list{{{.kind = Kind::Draw, .draw = 1}}, {{0, 1001, triangleStrip, 90, true}}};
    const Found found = search(list, [](const Cut& cut, const std::vector<bool>& kept) {
        const Narrowing now =
            cut.narrowings.empty() ? Narrowing{0, {0, 1001}, {0, 90}} : cut.narrowings[0];
        return kept[0] && now.elements.begin <= 601 && now.elements.end >= 604 &&
               now.instances.begin <= 7 && now.instances.end > 9;
    });
    EXPECT_EQ(found.cut.narrowings.at(0).elements, (Interval{600, 604}));
    EXPECT_EQ(found.cut.narrowings.at(0).instances, (Interval{7, 10}));
}

TEST(Search, LeavesOnlyTheTexelsThatCount) {
    const StepList list{.steps = {{}}, .data = {{0, "texture", 256 * 256, 1, 256}}};
    Bytes texels(list.data[0].size);
    std::ranges::generate(texels, std::minstd_rand(1));
    const auto flattened = [&](const Cut& cut) {
        Bytes now = texels;
        for (const Flattening& how : cut.flattenings)
            flatten(now, list.data[0], how);
        return now;
    };
    constexpr std::size_t at = 70 * 256 + 201;
    const Found found = search(list, [&](const Cut& cut, const std::vector<bool>&) {
        return flattened(cut)[at] == texels[at] && flattened(cut)[at + 1] == texels[at + 1];
    });
    EXPECT_EQ(bytesLeftBy(list.data[0], found.cut.flattenings.at(0)), 16);
    const Bytes left = flattened(found.cut);
    EXPECT_GE(std::ranges::count(left, left[0]), left.size() - 16);
}

TEST(Search, GivesUpOnDataThatIsNeededAllOver) {
    const StepList list{.steps = {{}}, .data = {{0, "buffer", 1 << 26}}};
    EXPECT_LT(
        search(list, [](const Cut& cut, const auto&) { return cut.flattenings.empty(); }).tries,
        20);
}

} // namespace
} // namespace stillframe::server::reports
