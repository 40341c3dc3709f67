// Whatever is written can be read back, for random values.
#include "base/text.h"
#include "protocol/data/inspection_data.h"
#include "protocol/file/container.h"
#include "protocol/link/target_messages.h"
#include "server/launch/command_words.h"
#include "tests/server/helpers.h"

#include <fcntl.h>
#include <rapidcheck.h>

namespace stillframe::server {
namespace {

using protocol::Bytes;

void randomize(protocol::WireScalar auto& value) {
    const auto bits = *rc::gen::arbitrary<std::uint64_t>();
    std::memcpy(&value, &bits, sizeof value);
}
void randomize(bool& value) {
    value = *rc::gen::arbitrary<bool>();
}
void randomize(std::string& text) {
    text = *rc::gen::container<std::string>(rc::gen::arbitrary<char>());
}
template <protocol::WireStruct T>
void randomize(T& value);
template <class T>
void randomize(std::optional<T>& value) {
    if (*rc::gen::arbitrary<bool>())
        randomize(value.emplace());
}
template <class T>
void randomize(std::vector<T>& items) {
    items.resize(*rc::gen::inRange(0, 4));
    for (T& item : items)
        randomize(item);
}
template <protocol::WireStruct T>
void randomize(T& value) {
    std::apply([](auto&... member) { (randomize(member), ...); }, protocol::membersOf(value));
}

template <class T>
T any() {
    T value{};
    randomize(value);
    return value;
}

template <class T>
void checkMessage() {
    const Bytes bytes = protocol::encode(any<T>());
    RC_ASSERT(protocol::encode(protocol::decode<T>(bytes)) == bytes);
    RC_ASSERT_THROWS_AS(protocol::decode<T>({bytes.data(), bytes.size() - 1}), protocol::WireError);
}

std::string percentEncoded(const std::string& text) {
    std::string encoded;
    for (const unsigned char byte : text)
        encoded +=
            std::isalnum(byte) != 0 ? std::string(1, char(byte)) : fmt::format("%{:02x}", byte);
    return encoded;
}

TEST(RoundTrip, Messages) {
    EXPECT_TRUE(rc::check([] {
        checkMessage<protocol::Welcome>();
        checkMessage<protocol::Trace>();
        checkMessage<protocol::Mesh>();
    }));
}

TEST(RoundTrip, CaptureFilesAndAnyFlippedBit) {
    const std::filesystem::path path = testRuntime().folder.newPath("any.sfc");
    EXPECT_TRUE(rc::check([&] {
        const auto blocks = *rc::gen::arbitrary<std::vector<Bytes>>();
        protocol::ContainerWriter writer(path, true);
        for (const Bytes& block : blocks)
            writer.append(protocol::BlockType::FirstApiBlock, block);
        writer.finish();
        const auto readBack = [&] {
            const protocol::ContainerReader reader(path);
            std::vector<Bytes> read(reader.blockCount());
            for (std::size_t index = 0; index < read.size(); ++index)
                read[index] = reader.readBlock(index);
            return read;
        };
        RC_ASSERT(readBack() == blocks);

        const auto at = *rc::gen::inRange<off_t>(0, off_t(std::filesystem::file_size(path)));
        const os::Descriptor file(::open(path.c_str(), O_RDWR));
        std::uint8_t byte = 0;
        RC_ASSERT(::pread(file.get(), &byte, 1, at) == 1);
        byte ^= 1U << *rc::gen::inRange(0, 8);
        RC_ASSERT(::pwrite(file.get(), &byte, 1, at) == 1);
        RC_ASSERT_THROWS_AS(readBack(), protocol::ContainerError);
    }));
}

TEST(RoundTrip, ValuesInUrls) {
    EXPECT_TRUE(rc::check([] {
        const auto value = any<std::string>();
        const std::vector<routing::Step> steps{{"A"}, {"b", value}, {"c", value}};
        RC_ASSERT(routing::parseSteps(fmt::format("/A/b={0}?c={0}", percentEncoded(value))) ==
                  steps);
    }));
}

TEST(RoundTrip, QuotedArguments) {
    EXPECT_TRUE(rc::check([](const std::vector<std::string>& words) {
        std::string line;
        for (const std::string& word : words) {
            line += " '";
            for (const char letter : word)
                line += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
            line += '\'';
        }
        RC_ASSERT(launch::commandWords({"args", line}) == words);
    }));
}

TEST(RoundTrip, TextInXml) {
    EXPECT_TRUE(rc::check([] {
        const std::string text = '.' + base::printableLine(any<std::string>());
        protocol::XmlDocument written("XML");
        written.root().add("a", text).attribute("b", text);
        pugi::xml_document read;
        RC_ASSERT(bool(read.load_string(written.str().c_str())));
        const pugi::xml_node element = read.child("XML").child("a");
        RC_ASSERT(element.child_value() == text && element.attribute("b").value() == text);
    }));
}

} // namespace
} // namespace stillframe::server
