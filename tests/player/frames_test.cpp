#include "player/fidelity/fidelity.h"
#include "player/inspect/frames.h"
#include "player/player_loop.h"
#include "player/profile/time_spent.h"
#include "tests/player/fake_backend.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

using protocol::Fidelity;
using protocol::TimeSpentOn;
using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;
using Kind = protocol::CallCost::Kind;

constexpr std::uint64_t millisecond = 1'000'000;

FakeBackend threeFrames(protocol::FrameRecord middle = {}) {
    const FakeDraw corner{.rectangles = {{{{0, 0}, {1, 1}}, 0.5, {1, 0, 0, 1}}}};
    FakeBackend backend({{}, corner, {}, {}, corner});
    middle.number = 8;
    middle.draws = 1;
    backend.cutIntoFrames({{.number = 7, .draws = 2}, middle, {.number = 9, .draws = 2}});
    return backend;
}

TEST(Frames, EachIsHeldAgainstItsOwnPicture) {
    FakeBackend backend = threeFrames();
    backend.shown[1].pixels[0] ^= 1;
    backend.missing = {{5, "texture:7", "why"}};
    Unrepeated unrepeated;
    std::vector<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> found;
    for (const Fidelity& one : checkFidelity(backend, 0, false, unrepeated))
        found.emplace_back(one.frame, one.differingPixels.value_or(99),
                           one.missingResources.size());
    EXPECT_THAT(found, ElementsAre(FieldsAre(7, 0, 0), FieldsAre(8, 1, 0), FieldsAre(9, 0, 1)));
    EXPECT_EQ(checkFidelity(backend, 8, false, unrepeated).size(), 1);
    EXPECT_THROW(checkFidelity(backend, 1, false, unrepeated), BadRequest);
}

TEST(Frames, ARecordMustFitTheCalls) {
    DrawList draws = threeFrames().Backend::draws();
    EXPECT_THROW(draws.cutIntoFrames({{.number = 1, .draws = 4}}, {5}), protocol::WireError);
    EXPECT_THROW(draws.cutIntoFrames({{.number = 1, .draws = 5}}, {}), protocol::WireError);
}

TEST(TimeSpent, CallsGapsAndTheWaitForDrawingMakeUpTheFrame) {
    FakeBackend backend = threeFrames({.thread = 1,
                                       .nanoseconds = 100 * millisecond,
                                       .drawingNanoseconds = 10 * millisecond,
                                       .slowSpots = {{500 * millisecond, 25 * millisecond}}});
    backend.logged = {{1, "earlier", Kind::Compile, 1, 0, 400 * millisecond},
                      {2, "draw", Kind::Other, 1, 500 * millisecond, 560 * millisecond},
                      {2, "aside", Kind::Other, 2, 500 * millisecond, 590 * millisecond}};
    const protocol::TimeSpent spent = findTimeSpent(backend.recording(), 8);
    EXPECT_THAT(spent.kinds, ElementsAre(FieldsAre(Kind::Draw, 60, _, 1, _, _, _),
                                         FieldsAre(Kind::OwnCode, 30, _, _, _, _, _),
                                         FieldsAre(Kind::Present, 10, _, _, _, _, _)));
    EXPECT_THAT(spent.places, ElementsAre(FieldsAre(_, 60, "draw()", _, 2, 3, _),
                                          FieldsAre(_, 25, "before draw()", _, 2, _, _),
                                          FieldsAre(Kind::Present, 10, _, _, _, _, _),
                                          FieldsAre(Kind::OwnCode, 5, _, _, _, _, _)));
    EXPECT_THAT(spent.otherThreads, ElementsAre(testing::Field(&TimeSpentOn::what, "aside()")));
    EXPECT_THROW(findTimeSpent(backend.recording(), 7), BadRequest);
}

} // namespace
} // namespace stillframe::player
