// The test plays the wrapper's part, to force orders of events that a real one makes only rarely.
#include "tests/server/helpers.h"

#include <future>

namespace stillframe::server::debuggee {
namespace {

using namespace protocol;

class MockWrapper : public testing::Test {
protected:
    MockWrapper() {
        os::Socket serversEnd;
        std::tie(socket, serversEnd) = os::socketPair();
        channel = std::make_unique<Channel>(socket.get());
        target = std::make_unique<Debuggee>(Timeouts{}, store, os::ProcessFacts{12, "/bin/game"},
                                            "MockAPI", Welcome{}, std::move(serversEnd));
    }

    // Agrees to every request up to the first of that type.
    void answerUntil(MessageType type) {
        while (const std::optional<Message> message = channel->receive()) {
            if (message->type == MessageType::GetTargetStatus)
                channel->reply(message->id, TargetStatus{});
            else
                channel->reply(message->id, Empty{});
            if (message->type == type)
                return;
        }
        FAIL() << "the server closed the link";
    }

    void finishCapture(std::uint64_t frame, bool held) {
        channel->send(CaptureBlock{
            {}, BlockType::Info, 0, encodeCaptureInfo({.api = "MockAPI", .frame = frame})});
        channel->send(CaptureFinished{{}, held});
    }

    std::future<std::uint64_t> startCapturing(Caller& caller) {
        auto frame = std::async(std::launch::async,
                                [&] { return target->capture({}, caller)->info().frame; });
        answerUntil(MessageType::ArmCapture);
        return frame;
    }

    // Returns once the server has read all that was sent before.
    void flush() {
        const auto asking =
            std::async(std::launch::async, [&] { target->changeClock(client, [](SetClock&) {}); });
        answerUntil(MessageType::SetClock);
    }

    TestClient client;
    CaptureStore store{testRuntime()};
    os::Socket socket;
    std::unique_ptr<Channel> channel;
    std::unique_ptr<Debuggee> target;
};

TEST_F(MockWrapper, ATriggeredCaptureIsNotTakenForThePlannedOne) {
    auto frame = startCapturing(client);
    channel->send(CaptureStarted{{}, TakePurpose::Triggered});
    finishCapture(4, false);
    flush();
    EXPECT_EQ(target->openCapture(client, Debuggee::IfNone::Fail)->info().frame, 4U);
    EXPECT_EQ(target->state().life, Debuggee::Life::Running);

    channel->send(CaptureStarted{});
    finishCapture(5, true);
    while (frame.wait_for(waitSlice) != std::future_status::ready)
        flush();
    EXPECT_EQ(frame.get(), 5U);
    EXPECT_EQ(target->state().life, Debuggee::Life::Held);
}

TEST_F(MockWrapper, ACaptureThatEndsAfterItsClientLeftDoesNotHoldTheProgram) {
    auto frame = startCapturing(client);
    channel->send(CaptureStarted{});
    flush();
    client.gone = true;
    answerUntil(MessageType::Cancel);
    EXPECT_THAT([&] { frame.get(); }, failsWith(Fault::Interrupted, "left"));
    finishCapture(5, true);
    answerUntil(MessageType::Release);
    EXPECT_EQ(target->state().capture, nullptr);
}

TEST_F(MockWrapper, TheLateEndOfACancelledCaptureDoesNotFailTheNext) {
    TestClient impatient;
    auto first = startCapturing(impatient);
    channel->send(CaptureStarted{});
    flush();
    impatient.gone = true;
    answerUntil(MessageType::Cancel);

    auto second = startCapturing(client);
    channel->send(CaptureAbandoned{{}, "it was cancelled"});
    channel->send(CaptureStarted{});
    finishCapture(6, true);
    while (second.wait_for(waitSlice) != std::future_status::ready)
        flush();
    EXPECT_EQ(second.get(), 6U);
}

TEST_F(MockWrapper, AProgramThatDiesInMidCaptureLeavesNoRequestAndNoFile) {
    auto frame = startCapturing(client);
    channel->send(CaptureStarted{});
    flush();
    socket = {};
    EXPECT_THROW(frame.get(), Error);
    EXPECT_THAT([&] { target->capture({}, client); },
                failsWith(Fault::WrongState, "game (PID 12) has ended"));
    EXPECT_TRUE(std::filesystem::is_empty(testRuntime().folder.path()));
}

TEST_F(MockWrapper, AReleaseDoesNotWaitForAnotherRequestsFrame) {
    TestClient waiting;
    auto frame = startCapturing(waiting);
    target->release(client);
    EXPECT_TRUE(target->state().planned);
    waiting.gone = true;
    answerUntil(MessageType::Cancel);
    EXPECT_THAT([&] { frame.get(); }, failsWith(Fault::Interrupted, "left"));
}

TEST_F(MockWrapper, AFaultyMessageClosesTheLink) {
    channel->sendPayload(MessageType::CaptureBlock, 0, Bytes(3));
    EXPECT_FALSE(channel->receive());
}

TEST_F(MockWrapper, ARefusedSettingIsNotKept) {
    auto changing = std::async(std::launch::async, [&] {
        target->changeFrameRule(client, [](FrameRule& rule) { rule.function = "nothing"; });
    });
    channel->fail(channel->receive().value_or(Message{}).id, {true, "no such function"});
    EXPECT_THAT([&] { changing.get(); }, failsWith(Fault::BadValue, "no such function"));
    EXPECT_EQ(target->settings()->frameRule.function, "");
}

} // namespace
} // namespace stillframe::server::debuggee
