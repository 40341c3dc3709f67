#include "server/debuggee/block_queue.h"

#include <gtest/gtest.h>

namespace stillframe::server::debuggee {
namespace {

using protocol::BlockType;

TEST(BlockQueue, WritesAnEmptyLastBlockBeforeItIsDrained) {
    const std::filesystem::path path = testing::TempDir() + "block-queue.sfc";
    for (int round = 0; round < 20; ++round) {
        BlockQueue queue(path, true);
        queue.push(Block::of(BlockType::FirstApiBlock, {}));
        queue.drain().finish();
        EXPECT_EQ(protocol::ContainerReader(path).blockCount(), 1U);
    }
    std::filesystem::remove(path);
}

} // namespace
} // namespace stillframe::server::debuggee
