// Fidelity, and what a draw uses.
#include "player/fidelity/fidelity.h"
#include "player/inspect/questions.h"
#include "tests/player/fake_backend.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

FakeBackend threeDraws() {
    return FakeBackend(
        {{},
         {.rectangles = {{{{1, 0}, {2, 1}}, 0.5, {1, 0, 0, 1}}}, .culls = true},
         {.rectangles = {{{{0, 0}, {2, 2}}, 0.25, {0, 0, 1, 0}}}, .culls = true, .adds = true}});
}

protocol::Fidelity fidelityOf(Backend& backend) {
    Unrepeated unrepeated;
    return checkFidelity(backend, 0, false, unrepeated).at(0);
}

TEST(Fidelity, DoubtsAreToldOnlyIfSomethingDiffers) {
    FakeBackend backend = threeDraws();
    backend.onReplay = [](ReplayReport& report) { report.doubts = {"a doubt"}; };
    EXPECT_TRUE(fidelityOf(backend).exact());
    EXPECT_THAT(fidelityOf(backend).warnings, IsEmpty());

    backend.shown[0].pixels[0] ^= 1;
    EXPECT_EQ(fidelityOf(backend).differingPixels, 1);
    EXPECT_THAT(fidelityOf(backend).warnings, ElementsAre("a doubt"));
}

TEST(Fidelity, APictureThatCannotBeRepeatedIsKept) {
    FakeBackend backend = threeDraws();
    backend.onReplay = [runs = 0](ReplayReport& report) mutable {
        if (report.picture)
            report.picture->pixels[1] = ++runs;
    };
    Unrepeated unrepeated;
    EXPECT_THAT(checkFidelity(backend, 0, false, unrepeated).at(0).warnings,
                ElementsAre(HasSubstr("Two replays")));
    EXPECT_EQ(unrepeated.at(0).pixels[1], 1);
}

TEST(Fidelity, LeftOverPixelsProveNothing) {
    FakeBackend backend({FakeDraw{{{.discarded = true}}}});
    EXPECT_THAT(fidelityOf(backend).warnings, ElementsAre(HasSubstr("proves nothing")));
}

TEST(Fidelity, EqualPixelsDoNotHideOtherDifferences) {
    FakeBackend backend = threeDraws();
    backend.missing = {{2, "texture:7", "why"}, {3, "texture:7", "why"}};
    backend.onReplay = [](ReplayReport& report) {
        report.written = {{"buffer:1"}, {"buffer:2", false}, {"buffer:3", false, true}};
    };
    const protocol::Fidelity fidelity = fidelityOf(backend);
    EXPECT_EQ(fidelity.differingPixels, 0);
    EXPECT_EQ(fidelity.checkedResources, 3);
    EXPECT_THAT(fidelity.differingResources, ElementsAre("buffer:2"));
    EXPECT_THAT(fidelity.missingResources, ElementsAre("texture:7"));
    EXPECT_THROW(readMesh(backend, {.draw = 2}), BadRequest);
}

TEST(Texels, ATargetIsFoundByNameOrByIdInAnyCase) {
    FakeBackend backend = threeDraws();
    for (const char* name : {"COLOR", "color0", "Window:1"})
        EXPECT_THAT(
            readTexels(backend, {.draw = 2, .resource = name, .region = {1, 0, 1, 1}}).image.pixels,
            ElementsAre(255, 0, 0, 255));
}

TEST(Texels, ARefusalSaysWhatThereIs) {
    FakeBackend backend = threeDraws();
    const auto refuses = [&](const protocol::GetTexels& request, const char* remedy) {
        EXPECT_THAT([&] { readTexels(backend, request); },
                    ThrowsMessage<BadRequest>(HasSubstr(remedy)));
    };
    refuses({.draw = 4, .resource = "color"}, "from 0 to 3");
    refuses({.draw = 1, .resource = "depth"}, "Give color0");
    refuses({.draw = 1, .resource = "texture:1"}, "There are: window:1");
    refuses({.draw = 1, .resource = "color", .mip = 1}, "no mip 1. Give 0");
    refuses({.draw = 1, .resource = "color", .sample = 1}, "no sample 1");
}

TEST(Resources, TheFrameIsSurveyedOnce) {
    FakeBackend backend = threeDraws();
    ResourceSurvey survey;
    const auto all = listResources(backend, {}, survey);
    ASSERT_EQ(all.size(), 1);
    EXPECT_THAT(all[0].writtenBy, ElementsAre(1, 2, 3));
    EXPECT_THAT(all[0].readBy, ElementsAre(3));
    backend.visits = 0;
    EXPECT_THAT(listResources(backend, {.draw = 2}, survey).at(0).readBy, ElementsAre(3));
    EXPECT_EQ(backend.visits, 1);
}

TEST(Outputs, AreHashedWhereTheyAreAskedFor) {
    FakeBackend backend = threeDraws();
    const auto outputs = listOutputs(backend, {.draw = 2});
    ASSERT_EQ(outputs.size(), 1);
    EXPECT_EQ(outputs[0].binding, "OM color0");
    using When = protocol::ReadOutput::When;
    const auto hash = [&](DrawId draw, When when) {
        return readOutput(backend, {{}, draw, when, outputs[0], true}).hash;
    };
    EXPECT_NE(hash(2, When::Before), hash(2, When::After));
    EXPECT_EQ(hash(2, When::After), hash(3, When::Before));
    EXPECT_EQ(hash(2, When::FrameEnd), hash(3, When::After));
}

TEST(Pipeline, OnlyWhatChangedHasAPreviousValue) {
    FakeBackend backend = threeDraws();
    const auto properties = readPipeline(backend, {{}, 3, true}).stages.at(0).properties;
    EXPECT_EQ(properties.at(0).previousValue, std::nullopt);
    EXPECT_EQ(properties.at(1).previousValue, "no");
}

TEST(Mesh, RowsAreCutAndAClearHasNone) {
    FakeBackend backend = threeDraws();
    const protocol::Mesh mesh = readMesh(backend, {.draw = 3, .firstRow = 2, .rowCount = 1});
    EXPECT_EQ(mesh.vertices.totalRows, 4);
    EXPECT_EQ(mesh.primitiveCount, 2);
    EXPECT_THAT(mesh.vertices.values, ElementsAre(0, 2, -0.25, 0.25, 0.25, 1));
    EXPECT_THROW(readMesh(backend, {.draw = 1}), NoMesh);
}

TEST(Mesh, StripsRestartAndInstancesAdvance) {
    const base::Format bytes = base::packedFormat("R", base::Encoding::Uint, {8});
    MeshBuilder builder;
    builder.declare({0, {"position"}});
    builder.declare({1, {"shade"}});
    builder.begin(Topology::TriangleStrip, "strip");
    builder.addRun({{0, bytes, {10, 11, 12, 13}, 0, 1}, {1, bytes, {7, 8, 9}, 0, 1, 1}},
                   {{0, 1, 2, 3, restartVertex, 4}, 2, 1});
    const protocol::Mesh mesh = builder.finish();
    ASSERT_EQ(mesh.primitives.size(), 4);
    EXPECT_THAT(mesh.primitives[1].rows, ElementsAre(2, 1, 3));
    EXPECT_THAT(mesh.primitives[2].rows, ElementsAre(5, 6, 7));
    const std::span<const double> values = mesh.vertices.values;
    EXPECT_THAT(std::vector(values.begin() + 16, values.begin() + 24),
                ElementsAre(0, 4, testing::IsNan(), 8, 1, 0, 10, 9));
    EXPECT_THAT(mesh.notes, ElementsAre(HasSubstr("outside their buffer")));
}

} // namespace
} // namespace stillframe::player
