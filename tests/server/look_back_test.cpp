#include "server/debuggee/look_back.h"

#include <gmock/gmock.h>

#include <set>

namespace stillframe::server::debuggee {
namespace {

using namespace protocol;

constexpr std::size_t megabyte = 1 << 20;
constexpr std::uint64_t millisecond = 1'000'000;

// A wrapper that does as it is told.
class LookingBack : public testing::Test {
protected:
    void start(const LookBackRule& rule) { lookBack.setRule(rule); }

    void send(std::uint32_t take, BlockType type, Bytes bytes) {
        Block block = Block::of(type, std::move(bytes));
        block.take = take;
        lookBack.add(block);
        mostHeld = std::max(mostHeld, lookBack.heldBytes());
    }

    bool runFrame(std::uint64_t nanoseconds = 10 * millisecond) {
        ++frame;
        const LookBack::Orders orders = lookBack.takeOrders();
        failure += orders.failure;
        for (const std::uint32_t dropped : orders.droppedTakes)
            takes.erase(dropped);
        if (orders.startsTake) {
            takes.insert(++snapshots);
            lookBack.begin({{}, TakePurpose::LookBack, snapshots, 0, {}, frame});
            send(snapshots, BlockType::Info, encodeCaptureInfo({}));
            send(snapshots, BlockType::FirstApiBlock, Bytes(snapshotBytes));
        }
        bool alarm = false;
        for (const std::uint32_t take : takes) {
            Bytes calls = encode(frame);
            calls.resize(frameBytes);
            send(take, BlockType::FirstApiBlock, std::move(calls));
            alarm |= lookBack.add(take, {.number = frame,
                                         .nanoseconds = nanoseconds,
                                         .ownNanoseconds = orders.startsTake ? snapshotTime : 0});
        }
        return alarm;
    }

    std::size_t keptFrames() const {
        return lookBack.kept().value_or(LookBack::Kept()).frames.size();
    }

    LookBack lookBack;
    std::size_t snapshotBytes = megabyte;
    std::size_t frameBytes = 1000;
    std::uint64_t snapshotTime = 100 * millisecond;
    std::set<std::uint32_t> takes;
    std::uint32_t snapshots = 0;
    std::uint64_t frame = 0;
    std::uint64_t mostHeld = 0;
    std::string failure;
};

TEST_F(LookingBack, TheFramesAskedForAreAlwaysThere) {
    start({.frames = 50});
    while (frame < 3000) {
        runFrame();
        ASSERT_GE(keptFrames(), std::min<std::uint64_t>(frame, 50));
        ASSERT_LE(keptFrames(), 251);
    }
    EXPECT_EQ(snapshots, 15); // each after twenty times its own time
    EXPECT_LT(mostHeld, snapshotBytes + 300 * frameBytes);
}

TEST_F(LookingBack, TheBudgetComesBeforeTheFrames) {
    frameBytes = megabyte / 10;
    start({.frames = 500, .megabytes = 8});
    while (frame < 1000) {
        runFrame();
        ASSERT_GE(keptFrames(), std::min<std::uint64_t>(frame, 20));
    }
    EXPECT_LE(mostHeld, 8 * megabyte);
    const Block info = lookBack.kept().value_or(LookBack::Kept()).blocks.back();
    EXPECT_THAT(decodeCaptureInfo(info.bytes).warnings,
                testing::ElementsAre(testing::HasSubstr("Only " + std::to_string(keptFrames()))));
}

TEST_F(LookingBack, ASnapshotThatNeverFitsEndsIt) {
    snapshotBytes = 2 * megabyte;
    start({.frames = 2, .megabytes = 1});
    while (frame < 20)
        runFrame();
    EXPECT_THAT(failure, testing::HasSubstr("not even one frame"));
    EXPECT_EQ(lookBack.heldBytes(), 0);
    EXPECT_TRUE(takes.empty());
}

TEST_F(LookingBack, TheProgramsStartIsNoSlowFrame) {
    start({.frames = 2, .slowerThan = 50});
    EXPECT_FALSE(runFrame(900 * millisecond));
    EXPECT_FALSE(runFrame(50 * millisecond));
    EXPECT_TRUE(runFrame(51 * millisecond));
    EXPECT_EQ(lookBack.alarm(), Alarm::Slow);
}

} // namespace
} // namespace stillframe::server::debuggee
