#include "base/os/descriptor.h"
#include "protocol/data/image.h"
#include "protocol/link/channel.h"
#include "protocol/link/target_messages.h"

#include <cmath>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <thread>

namespace stillframe::protocol {
namespace {

const Trace sampleTrace{7, {{1, 2, 3, "glClear", std::string("a\0b", 3), "", "GL_INVALID_VALUE"}}};

TEST(Wire, KeepsEveryByteOfNestedValues) {
    const auto trace = decode<Trace>(encode(sampleTrace));
    EXPECT_EQ(trace.frame, 7U);
    ASSERT_EQ(trace.calls.size(), 1U);
    EXPECT_EQ(membersOf(trace.calls[0]), membersOf(sampleTrace.calls[0]));
}

TEST(Wire, RefusesDataThatIsShortOrLong) {
    Bytes bytes = encode(sampleTrace);
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_THROW(decode<Trace>(ByteView(bytes).first(size)), WireError) << size;
    bytes.push_back(0);
    EXPECT_THROW(decode<Trace>(bytes), WireError);
    EXPECT_THROW(decode<std::vector<std::string>>(Bytes(4, 0xff)), WireError);
}

TEST(Channel, KeepsLargeMessagesOfTwoThreadsApart) {
    int ends[2];
    ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const os::Descriptor sending(ends[0]);
    os::Descriptor receiving(ends[1]);
    Channel sender(ends[0]);
    {
        const auto send = [&](std::uint8_t id) {
            sender.sendPayload(MessageType::Reply, id, Bytes(1 << 20, id));
        };
        const std::jthread first(send, 1);
        const std::jthread second(send, 2);
        for (int left = 2; left > 0; --left) {
            const Message message = Channel(ends[1]).receive().value_or(Message{});
            EXPECT_TRUE(message.payload == Bytes(1 << 20, message.id));
        }
    }
    receiving = {};
    EXPECT_FALSE(sender.send(Release{}));
    EXPECT_FALSE(sender.receive());
}

TEST(Image, CountsAndMarksExactlyThePixelsThatDiffer) {
    const Image expected{2, 1, PixelFormat::Rgba8, {90, 90, 90, 255, 1, 2, 3, 4}};
    Image actual = expected;
    EXPECT_EQ(countDifferingPixels(expected, actual), 0U);
    actual.pixels[7] = 5;
    EXPECT_EQ(countDifferingPixels(expected, actual), 1U);
    EXPECT_EQ(markDifferingPixels(expected, actual).pixels,
              (Bytes{30, 30, 30, 255, 255, 0, 0, 255}));
    EXPECT_EQ(countDifferingPixels(expected, {1, 2, PixelFormat::Rgba8, expected.pixels}), 2U);
}

TEST(Image, ClampsFloatsForShowing) {
    const float values[] = {-1, 0.5F, INFINITY, NAN};
    Image image{1, 1, PixelFormat::RgbaFloat, Bytes(sizeof values)};
    std::memcpy(image.pixels.data(), values, sizeof values);
    EXPECT_EQ(toRgba8(image).pixels, (Bytes{0, 128, 255, 0}));
}

} // namespace
} // namespace stillframe::protocol
