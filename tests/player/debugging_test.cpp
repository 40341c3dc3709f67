// Pixel history, overlays and advice, whichever way the API counts its rows.
#include "player/debug/questions.h"
#include "tests/player/fake_backend.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

using protocol::Fate;
using protocol::Overlay;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Color red{1, 0, 0, 1};
const Color green{0, 1, 0, 1};
const FakeDraw clear;

class Debugging : public testing::TestWithParam<bool> {
protected:
    static FakeBackend backendOf(std::vector<FakeDraw> draws) {
        return FakeBackend(std::move(draws), GetParam());
    }
    // From rows that count from the top.
    static Box box(int left, int top, int right, int bottom) {
        return GetParam() ? Box{{left, 4 - bottom}, {right, 4 - top}}
                          : Box{{left, top}, {right, bottom}};
    }
    static std::vector<protocol::PixelEvent> historyOf(std::vector<FakeDraw> draws) {
        FakeBackend backend = backendOf(std::move(draws));
        return pixelHistory(backend, {.x = 1, .y = 0}).events;
    }
    // A letter for each pixel's mark, and a dot where there is none.
    static std::string marksOf(std::vector<FakeDraw> draws, Overlay overlay) {
        const std::map<std::array<int, 3>, char> letters{
            {{255, 0, 0}, 'R'},   {{0, 255, 0}, 'G'},   {{0, 0, 255}, 'B'},
            {{0, 255, 255}, 'C'}, {{255, 0, 255}, 'M'}, {{255, 255, 0}, 'Y'}};
        FakeBackend backend = backendOf(std::move(draws));
        const base::Bytes pixels =
            overlayPicture(backend, {.draw = DrawId(backend.scene.size()), .overlay = overlay})
                .pixels;
        std::string text;
        for (std::size_t at = 0; at < pixels.size(); at += 4) {
            const auto found = letters.find({pixels[at], pixels[at + 1], pixels[at + 2]});
            text += at != 0 && at % 16 == 0 ? " " : "";
            text += found == letters.end() ? '.' : found->second;
        }
        return text;
    }
    static std::vector<std::string> causesIn(FakeBackend& backend) {
        std::vector<std::string> causes;
        for (const Finding& one : advise(backend))
            causes.push_back(std::to_string(one.draw) + ' ' + one.kind + ' ' + one.cause);
        return causes;
    }
};

std::vector<Fate> fatesOf(const protocol::PixelEvent& event) {
    std::vector<Fate> fates;
    for (const protocol::Fragment& fragment : event.fragments)
        fates.push_back(fragment.fate);
    return fates;
}

TEST_P(Debugging, HistoryListsOnlyWhatCoversThePixel) {
    const auto events = historyOf({clear,
                                   {{{.box = box(0, 3, 4, 4)}}},
                                   {{{box(1, 0, 2, 1), 0.25, red}}},
                                   {{{.depth = 0.75}}},
                                   {.rectangles = {{.depth = 0.1}}, .scissor = box(2, 0, 4, 4)}});
    ASSERT_EQ(events.size(), 4);
    EXPECT_EQ(events[1].draw, 3);
    EXPECT_EQ(events[1].before, (protocol::PixelValue{{0, 0, 0, 1}, 1}));
    EXPECT_EQ(events[1].after, (protocol::PixelValue{red, 0.25}));
    EXPECT_EQ(events[2].fate, Fate::Depth);
    EXPECT_EQ(events[3].fate, Fate::Scissor);
    for (const protocol::PixelEvent& event : events)
        EXPECT_THAT(event.warnings, IsEmpty());
}

TEST_P(Debugging, EachFragmentMeetsWhatTheOnesBeforeItLeft) {
    const auto events = historyOf({clear,
                                   {.rectangles = {{.depth = 0.1, .frontFacing = false},
                                                   {.depth = 0.2, .discarded = true},
                                                   {.depth = 0.5, .color = red},
                                                   {.depth = 0.6},
                                                   {.depth = 0.3, .color = green}},
                                    .culls = true}});
    ASSERT_EQ(events.size(), 2);
    ASSERT_THAT(fatesOf(events[1]), ElementsAre(Fate::Culled, Fate::Discarded, Fate::Passed,
                                                Fate::Depth, Fate::Passed));
    EXPECT_EQ(events[1].fragments[2].output.color, red);
    EXPECT_EQ(events[1].fragments[4].primitive, 4);
    EXPECT_EQ(events[1].after.color, green);
}

TEST_P(Debugging, ColorsThatDoNotExplainThePixelAreNotShown) {
    const FakeDraw under{.rectangles = {{.color = red}}, .testsDepth = false};
    FakeDraw over{.rectangles = {{.color = green}}, .testsDepth = false, .adds = true};
    EXPECT_EQ(historyOf({under, over}).at(1).fragments.at(0).output.color, green);

    over.adds = false;
    over.hidesBlending = true;
    const protocol::PixelEvent event = historyOf({under, over}).at(1);
    EXPECT_THAT(event.fragments.at(0).output.color, IsEmpty());
    EXPECT_THAT(event.warnings, ElementsAre(HasSubstr("do not explain")));
}

TEST_P(Debugging, DrawsThatMissThePixelTakeNoVisitsOfTheirOwn) {
    const auto visitsFor = [](std::size_t draws) {
        FakeBackend backend = backendOf(std::vector(draws, FakeDraw{{{.box = box(3, 3, 4, 4)}}}));
        EXPECT_THAT(pixelHistory(backend, {}).events, IsEmpty());
        return backend.visits;
    };
    EXPECT_EQ(visitsFor(2), visitsFor(50));
}

TEST_P(Debugging, APixelOutsideIsRefused) {
    FakeBackend backend = backendOf({clear});
    EXPECT_THAT([&] { pixelHistory(backend, {.x = 4}); },
                testing::ThrowsMessage<BadRequest>(HasSubstr("x from 0 to 3")));
}

TEST_P(Debugging, Overlays) {
    const FakeDraw nearer{{{box(0, 0, 2, 4), 0.25}}};
    const FakeDraw top{.rectangles = {{.box = box(1, 0, 4, 2)}}, .scissor = box(0, 0, 3, 4)};
    EXPECT_EQ(marksOf({clear, nearer, top}, Overlay::Draw), ".MMM .MMM .... ....");
    EXPECT_EQ(marksOf({clear, nearer, top}, Overlay::Depth), ".RG. .RG. .... ....");
    EXPECT_EQ(marksOf({clear, nearer, top}, Overlay::Overdraw), "BCB. BCB. BB.. BB..");
    EXPECT_EQ(marksOf({clear}, Overlay::Draw), "MMMM MMMM MMMM MMMM");
    const FakeDraw broken{
        {{box(0, 0, 1, 1), 0.5, {NAN, 0, 0, 1}}, {box(3, 1, 4, 2), 0.5, {INFINITY, 0, 0, 1}}}};
    EXPECT_EQ(marksOf({clear, broken}, Overlay::NotFinite), "R... ...G .... ....");
}

TEST_P(Debugging, AWireframeIsTracedWhereTheBackEndDrawsNone) {
    EXPECT_EQ(marksOf({clear, {{{.box = box(0, 0, 3, 3)}}}}, Overlay::Wireframe),
              "YYY. YYY. YYY. ....");
}

TEST_P(Debugging, EachEmptyDrawGetsItsCause) {
    FakeBackend backend =
        backendOf({clear,
                   {{{.depth = 0.5}}},
                   {{{.depth = 0.9}}},
                   {.rectangles = {{.depth = 0.9, .frontFacing = false}}, .culls = true},
                   {.rectangles = {{.box = box(0, 0, 1, 1)}}, .scissor = box(2, 2, 3, 3)},
                   {{{.depth = 0.1, .discarded = true}}},
                   {{{.box = box(6, 0, 8, 2)}}}});
    EXPECT_THAT(causesIn(backend),
                ElementsAre("3 wrote-nothing depth", "4 wrote-nothing culled",
                            "5 wrote-nothing scissor", "6 wrote-nothing discarded",
                            "7 wrote-nothing off-screen"));
}

TEST_P(Debugging, ANanIsPlacedFromTheTop) {
    FakeBackend backend = backendOf({clear, {{{box(2, 1, 3, 2), 0.5, {NAN, 0, 0, 1}}}}});
    const Findings findings = advise(backend);
    ASSERT_EQ(findings.size(), 1);
    EXPECT_THAT(findings[0].text, HasSubstr("NaN to output 0 at 1 pixels, such as x=2 y=1."));
}

TEST_P(Debugging, ADrawThatReadsWhatIsMissingIsNotJudged) {
    FakeBackend backend = backendOf({clear, {{{.discarded = true}}}});
    backend.missing = {{2, "texture:1", "it is missing."}};
    EXPECT_THAT(causesIn(backend), ElementsAre("2 not-captured "));
}

TEST_P(Debugging, ArraysAndStalls) {
    FakeBackend backend = backendOf({clear, {{Rectangle()}}});
    backend.facts.arrays = {{.name = "position",
                             .buffer = "buffer:1",
                             .bufferSize = 36,
                             .size = 12,
                             .stride = 12,
                             .lastElement = 2}};
    // Nothing of the frame is in flight before its first draw.
    backend.wasted = {{Waste::Kind::Finish, 0}};
    EXPECT_THAT(causesIn(backend), IsEmpty());

    backend.facts.arrays[0].lastElement = 3;
    backend.wasted[0].position = 1;
    EXPECT_THAT(causesIn(backend), ElementsAre("2 stall finish", "2 index-out-of-range vertices"));

    backend.facts.arrays[0].stride = 3;
    EXPECT_THAT(causesIn(backend), testing::Contains("2 short-stride "));
}

TEST_P(Debugging, AnExperimentNeedsOneDrawThatTakesIt) {
    FakeBackend backend = backendOf({clear, {.rectangles = {Rectangle()}, .culls = true}});
    protocol::CheckExperiment request{{}, {protocol::Experiment::Kind::State, 1, 1, 2, "cullMode"}};
    EXPECT_NO_THROW(checkExperiment(backend, request));
    request.experiment.lastDraw = 1;
    EXPECT_THROW(checkExperiment(backend, request), BadRequest);
}

INSTANTIATE_TEST_SUITE_P(RowsFromBottom, Debugging, testing::Bool());

} // namespace
} // namespace stillframe::player
