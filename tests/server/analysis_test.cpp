// Outlines, totals, passes and verdicts, on numbers that no machine's noise can move.
#include "protocol/data/counter_passes.h"
#include "server/analysis/advice.h"
#include "server/analysis/outline.h"
#include "server/analysis/totals.h"
#include "server/analysis/verdict.h"

#include <gmock/gmock.h>

namespace stillframe::server::analysis {
namespace {

using protocol::Bounds;
using protocol::Event;
using protocol::Trial;
using testing::ElementsAre;
using Kind = Event::Kind;

Trial around(double time, double noise = 0.01, std::uint64_t samples = 100) {
    return {{{time - noise, time - noise / 2, time, time + noise, time + 50}}, "", samples};
}

TEST(Verdict, IsTheStepThatSavesMost) {
    EXPECT_EQ(judge({around(10), around(2), around(1), around(0.5)}).bound, "Textures");
    EXPECT_EQ(judge({around(10), around(9), around(1), around(0.5)}).bound, "FragmentShader");
    EXPECT_EQ(judge({around(10), {}, around(9), around(0.5)}).bound, "Fill");
    EXPECT_EQ(judge({around(10), around(11), around(10), around(9)}).bound, "Geometry");
    EXPECT_EQ(judge({around(10), {}, {}, around(1)}).bound, "Pixels");
    EXPECT_EQ(judge({around(10), around(9), {}, {}, false}).bound, "Other");
}

TEST(Verdict, IsWithheldWithinTheNoise) {
    EXPECT_EQ(judge({around(10, 4), {}, around(3, 1), around(1)}).bound, "Unclear");
    EXPECT_EQ(judge({around(10, 0.1), {}, around(5, 0.1), around(0.1)}).bound, "Unclear");
    EXPECT_EQ(judge(Bounds{}).bound, "Unclear");
}

TEST(Verdict, DoesNotCreditATrialForDrawingLess) {
    EXPECT_EQ(judge({around(10), around(1, 0.01, 3), around(2), around(1)}).bound,
              "FragmentShader");
}

TEST(Verdict, DoesNotTakeUnusedVertexWorkForTheFragmentShaders) {
    EXPECT_EQ(judge({around(10), {}, around(1), around(9)}).bound, "Geometry");
}

TEST(Passes, HeedEachGroupsLimit) {
    std::vector<protocol::Counter> counters(5, {.pass = 2, .group = 1, .groupLimit = 2});
    counters.push_back({.pass = 2, .group = 4, .groupLimit = 1});
    counters.push_back({.pass = 0});
    EXPECT_THAT(planPasses(counters, {4, 0, 5, 2, 6, 0}),
                ElementsAre(ElementsAre(6), ElementsAre(0, 2, 5), ElementsAre(4)));
}

TEST(Outline, StaysShallowHoweverManyGroupsAreLeftOpen) {
    std::vector<Event> events(10'000, {Kind::MarkerBegin, 0, "push", "g"});
    events.push_back({Kind::Draw, 1, "draw"});
    const protocol::Outline outline = makeOutline(events, {{"program", "window"}});
    EXPECT_EQ(std::ranges::count(markerPath(outline, outline.draws[0].node), 'g'), 64);
    EXPECT_EQ(outline.warnings.size(), 2);
}

TEST(Outline, PutsAMarkerInsideAPassOnlyIfThePassGoesOn) {
    const protocol::Outline outline =
        makeOutline({{Kind::Draw, 1},
                     {Kind::Marker, 1, "", "inside"},
                     {Kind::Draw, 2},
                     {Kind::Marker, 2, "", "between"},
                     {Kind::Draw, 3}},
                    {{"p", "first"}, {"p", "first"}, {"p", "second"}});
    const auto parentOf = [&](const char* name) {
        return std::ranges::find(outline.nodes, name, &protocol::OutlineNode::name)->parent;
    };
    EXPECT_EQ(outline.nodes.at(parentOf("inside")).name, "Pass 1: first");
    EXPECT_EQ(parentOf("between"), protocol::OutlineNode::top);
}

std::vector<protocol::FindingGroup> rankHidden(std::uint32_t hidden, std::uint32_t all) {
    std::vector<Event> events;
    std::vector<protocol::Finding> findings;
    for (std::uint32_t draw = 1; draw <= all; ++draw) {
        events.push_back({Kind::Draw, draw});
        if (draw > all - hidden)
            findings.push_back({draw, protocol::Finding::Severity::Warning, "wrote-nothing",
                                "culled", "", "", true});
    }
    return rankFindings(findings, events);
}

TEST(Advice, ExcusesHiddenDrawsUnlessTheyAreFewOrNearlyAll) {
    using Severity = protocol::Finding::Severity;
    EXPECT_EQ(rankHidden(30, 100).at(0).at(29).severity, Severity::Note);
    EXPECT_EQ(rankHidden(98, 100).at(0).at(97).severity, Severity::Warning);
    EXPECT_EQ(rankHidden(3, 100).at(2).at(0).severity, Severity::Warning);
}

TEST(Totals, LeaveOutWhatDoesNotAddUpOrWasNotMeasured) {
    const protocol::CounterTable table{
        {{.usage = "milliseconds"}, {.usage = "items"}, {.usage = "percentage"}},
        {{1, {2, 5, 50}, {{1, 2, 9}}}, {2, {4, std::nullopt, 50}, {{3, 4, 5}}}}};
    const protocol::Totals totals =
        addUp(table, makeOutline({{Kind::Draw, 1}, {Kind::Draw, 2}}, {{"a", "t"}, {"b", "t"}}));
    EXPECT_THAT(totals.all.sums.values, ElementsAre(6, std::nullopt, std::nullopt));
    EXPECT_THAT(totals.all.sums.times.runs, ElementsAre(4, 6, 14));
    EXPECT_THAT(totals.programs.at(0).sums.values, ElementsAre(2, 5, std::nullopt));
}

} // namespace
} // namespace stillframe::server::analysis
