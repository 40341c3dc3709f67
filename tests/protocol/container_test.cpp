#include "protocol/file/container.h"

#include <fstream>
#include <gmock/gmock.h>
#include <sstream>

namespace stillframe::protocol {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Container : public testing::Test {
protected:
    void SetUp() override {
        std::string name = testing::TempDir() + "container-XXXXXX";
        ASSERT_NE(::mkdtemp(name.data()), nullptr);
        folder = name;
        path = folder / "a frame.sfc";
        ContainerWriter writer(path);
        writer.append(BlockType::FirstApiBlock, Bytes(100'000, 42));
        writer.append(BlockType::FirstApiBlock, {});
        writer.append(BlockType::Presented, encode(Image{1, 1, PixelFormat::Rgba8, {1, 2, 3, 4}}));
        writer.append(BlockType::Info, encodeCaptureInfo({.frame = 9, .warnings = {"a", "b"}}));
        writer.finish();
        whole = content();
    }
    void TearDown() override { fs::remove_all(folder); }

    std::string content() const {
        std::ostringstream text;
        text << std::ifstream(path).rdbuf();
        return text.str();
    }

    // Empty if a file with those bytes can be read to its end.
    std::string complaintAbout(const std::string& bytes) const {
        const fs::path other = folder / "other.sfc";
        fs::remove(other);
        std::ofstream(other) << bytes;
        try {
            const ContainerReader reader(other);
            for (std::size_t index = 0; index < reader.blockCount(); ++index)
                reader.readBlock(index);
        } catch (const ContainerError& error) {
            return error.what();
        }
        return "";
    }

    fs::path folder;
    fs::path path;
    std::string whole;
};

TEST_F(Container, GivesBackWhatWasWrittenInLessSpace) {
    const ContainerReader reader(path);
    ASSERT_EQ(reader.blockCount(), 4U);
    EXPECT_TRUE(reader.readBlock(0) == Bytes(100'000, 42));
    EXPECT_EQ(reader.readBlock(1), Bytes());
    EXPECT_EQ(reader.info().frame, 9U);
    EXPECT_THAT(reader.info().warnings, testing::ElementsAre("a", "b"));
    EXPECT_EQ(reader.presentedImage().value_or(Image{}).pixels, (Bytes{1, 2, 3, 4}));
    EXPECT_LT(whole.size(), 1000U);
    EXPECT_EQ(complaintAbout(whole), "");
}

TEST_F(Container, NoticesACutAtAnyByte) {
    for (std::size_t size = 0; size < whole.size(); ++size)
        ASSERT_THAT(complaintAbout(whole.substr(0, size)), HasSubstr("is cut short")) << size;
}

TEST_F(Container, NoticesDamageToAnyByte) {
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string bytes = whole;
        bytes[at] ^= 0x10;
        ASSERT_THAT(complaintAbout(bytes), HasSubstr(at < 8 ? "is not a Stillframe" : "is damaged"))
            << at;
    }
    EXPECT_THAT(complaintAbout(whole + '\n'), HasSubstr("bytes follow its last block"));
}

TEST_F(Container, TellsANewerFileFromADamagedOne) {
    whole[8] = 3;
    whole[12] = ~3;
    EXPECT_THAT(complaintAbout(whole), HasSubstr("newer Stillframe: it has file version 3"));
}

TEST_F(Container, AnUnfinishedWriteLeavesOnlyTheEarlierFile) {
    ContainerWriter(path).append(BlockType::FirstApiBlock, Bytes(10));
    EXPECT_EQ(content(), whole);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Container, WritesThroughASymbolicLink) {
    fs::create_symlink(path, folder / "link.sfc");
    ContainerWriter(folder / "link.sfc").finish();
    EXPECT_TRUE(fs::is_symlink(folder / "link.sfc"));
    EXPECT_EQ(ContainerReader(path).blockCount(), 0U);
}

TEST_F(Container, ACheckpointIsMadeOfTheBlocksThatItLists) {
    ContainerWriter writer(path);
    writer.append(BlockType::FirstApiBlock, Bytes{1});
    writer.append(BlockType::Spare, Bytes{2});
    for (const std::uint32_t index : {1, 9})
        writer.append(
            BlockType::Checkpoint,
            encode(Checkpoint{
                5, 7, {{BlockType::FirstApiBlock, index}, {BlockType::FirstApiBlock, 0}}}));
    writer.finish();
    const ContainerReader part(path, 1);
    ASSERT_EQ(part.blockCount(), 2U);
    EXPECT_EQ(part.blockType(0), BlockType::FirstApiBlock);
    EXPECT_EQ(part.readBlock(0), Bytes{2});
    EXPECT_EQ(part.readBlock(1), Bytes{1});
    EXPECT_THROW(ContainerReader(path, 2), ContainerError);
    EXPECT_THROW(ContainerReader(path, 3), ContainerError);
}

TEST_F(Container, RefusesAPictureThatLiesAboutItsSize) {
    ContainerWriter writer(path);
    writer.append(BlockType::Presented, encode(Image{9, 9, PixelFormat::Rgba8, Bytes(4)}));
    writer.finish();
    EXPECT_THROW(ContainerReader(path).presentedImage(), ContainerError);
    EXPECT_THROW(ContainerReader(path).info(), ContainerError);
}

} // namespace
} // namespace stillframe::protocol
