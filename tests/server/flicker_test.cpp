#include "server/analysis/flicker.h"
#include "server/analysis/odd_frame.h"

#include <gmock/gmock.h>

#include <random>

namespace stillframe::server::analysis {
namespace {

using protocol::Image;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr int side = 256;

void paint(Image& picture, int left, int top, int size, std::uint8_t shade) {
    for (int y = top; y < top + size; ++y)
        std::fill_n(&picture.pixels[std::size_t(y * side + left) * 4], size * 4, shade);
}

std::vector<int> alarmsOf(const std::function<void(Image&, int frame)>& draw) {
    FlickerWatch watch;
    std::vector<int> alarms;
    for (int frame = 1; frame <= 100; ++frame) {
        Image picture{side, side};
        picture.pixels.resize(picture.pixelCount() * 4);
        draw(picture, frame);
        if (watch.add(std::move(picture)))
            alarms.push_back(frame - 1);
    }
    return alarms;
}

// It turns back at frames 20, 40 and so on.
void bounce(Image& picture, int frame) {
    paint(picture, std::abs(frame % 40 - 20) * 6, 0, 128, 255);
}

TEST(Flicker, MotionIsNoneHoweverQuickAndWhereverItTurns) {
    EXPECT_THAT(alarmsOf(bounce), IsEmpty());
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    if (frame > 50)
                        paint(picture, frame * 53 % 200, frame * 31 % 200, 24, 255);
                }),
                IsEmpty());
}

TEST(Flicker, AThingThatComesNearerAsOtherMotionStopsIsNone) {
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    bounce(picture, std::min(frame, 50));
                    if (frame == 50)
                        paint(picture, 64, 208, 16, 255);
                    else if (frame > 50)
                        paint(picture, 80, 208, 32, 255);
                }),
                IsEmpty());
}

TEST(Flicker, ACutAFadeAndNoiseAreNone) {
    std::minstd_rand chance(1);
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    paint(picture, 0, 0, side, frame < 50 ? frame : 255 - frame);
                }),
                IsEmpty());
    EXPECT_THAT(alarmsOf([&](Image& picture, int) {
                    std::ranges::generate(picture.pixels, std::ref(chance));
                }),
                IsEmpty());
}

TEST(Flicker, ASmallPatchIsSeenBesideMuchMotion) {
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    bounce(picture, frame);
                    paint(picture, 100, 200, 12, frame == 33 ? 0 : 200);
                }),
                ElementsAre(33));
}

TEST(Flicker, OneAtTheStartDoesNotHideTheNext) {
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    bounce(picture, frame);
                    paint(picture, 100, 200, 12, frame % 50 == 8 ? 0 : 200);
                }),
                ElementsAre(58));
}

TEST(Flicker, ASlightChangeOfAllIsSeenButNotOneOfAlpha) {
    EXPECT_THAT(alarmsOf([](Image& picture, int frame) {
                    paint(picture, 0, 0, side, frame == 70 ? 102 : 100);
                    for (std::size_t alpha = 3; frame == 30 && alpha < picture.pixels.size();
                         alpha += 4)
                        picture.pixels[alpha] = 255;
                }),
                ElementsAre(70));
}

TEST(Flicker, OneThatNeverStopsIsSeen) {
    EXPECT_EQ(alarmsOf([](Image& picture, int frame) {
                  paint(picture, 0, 0, 32, frame % 2 == 0 ? 255 : 0);
              }).at(0),
              3);
}

TEST(OddFrame, AValueStandsOutOnlyFarFromBothNeighbours) {
    EXPECT_TRUE(standsOut("GL_LESS", "GL_NEVER", "GL_LESS"));
    EXPECT_TRUE(standsOut("1, 0.5", "9, 0.51", "1, 0.52"));
    EXPECT_TRUE(standsOut("0.5", "nan", "0.52"));
    EXPECT_FALSE(standsOut("0.999, 0.1", "1, 0", "0.999, -0.1"));
    EXPECT_FALSE(standsOut("texture:1", "texture:2", "texture:3"));
    EXPECT_FALSE(standsOut("1", "1", "2"));
}

} // namespace
} // namespace stillframe::server::analysis
