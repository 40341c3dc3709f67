#include "client/connection/inspection_replies.h"
#include "client/connection/launch.h"
#include "client/connection/progress_stream.h"
#include "client/connection/server_link.h"
#include "client/connection/server_replies.h"
#include "client/connection/trace_replies.h"
#include "tests/client/xml_reply.h"

#include <QProcess>
#include <gmock/gmock.h>

namespace stillframe::client {
namespace {

using namespace connection;

using testing::ElementsAre;

QByteArray part(const QByteArray& body) {
    return "--BoundaryString\r\nContent-Type: text/xml\r\nContent-Length: " +
           QByteArray::number(body.size()) + "\r\n\r\n" + body + "\r\n";
}

TEST(Replies, EachApiOfAProcessIsListedButNotItsOtherNames) {
    const std::vector<Process> processes = readProcesses(
        "<ProcessList><Process><PID>7</PID><State>held</State><CapturedFrame>3</CapturedFrame>"
        "<API attached='TRUE'>A</API><API attached='TRUE' partOf='A'>B</API>"
        "<API attached='TRUE' state='running' capturedFrame=''>C</API></Process></ProcessList>");
    EXPECT_TRUE((processes == std::vector<Process>{{"", 7, "A", " ", true, true, false, 3},
                                                   {"", 7, "C", " ", true}}));
}

TEST(Replies, OtherDocumentsAreRefused) {
    EXPECT_ANY_THROW(readProcesses("<html>Welcome</html>"));
    EXPECT_ANY_THROW(readRows("<XML><Row>"));
    EXPECT_ANY_THROW(readSpeed("<XML/>"));
    EXPECT_ANY_THROW(readPixel("<XML/>"));
    EXPECT_ANY_THROW(readPicture("\x89PNG, but no more"));
    EXPECT_ANY_THROW(readShape("v 0 0 0\nf 1 2 3\n"));
    EXPECT_ANY_THROW(readCaptureTrace("7 a() = void\n7 b() = void\n", "7 1 2\n", {}));
    EXPECT_ANY_THROW(readLiveTrace("{}"));
}

TEST(Replies, AStreamIsReadHoweverItIsCut) {
    const QByteArray result = "<XML>--BoundaryString\r\nContent-Length: 1\r\n\r\n</XML>";
    const QByteArray whole = part(xmlReply(protocol::Progress{"first", 1, 4})) +
                             part(xmlReply(protocol::Progress{"second", 3, 4})) + part(result);
    QByteArray stream;
    std::vector<qint64> done;
    for (const char byte : whole) {
        if (const auto progress = takeProgress(stream += byte))
            done.push_back(progress->done);
    }
    EXPECT_THAT(done, ElementsAre(1, 3));
    QByteArray cutShort = stream.chopped(3);
    EXPECT_FALSE(unwrapResult(cutShort));
    ASSERT_TRUE(unwrapResult(stream));
    EXPECT_EQ(stream, result);
}

TEST(Trace, ACallIsADrawOnlyIfNoOtherCouldBe) {
    const Trace trace = readCaptureTrace(
        "7 clear(1) = void\n7 draw(3) = void\n8 draw(3) = void\n7 end() = 0 // BAD\n",
        "7 100 110\n7 120 130\n8 125 150\n7 160 170\n",
        {{.call = "clear", .parameters = "1"}, {.call = "draw", .parameters = "3"}});
    ASSERT_EQ(trace.calls.size(), 4);
    EXPECT_THAT((std::array{trace.calls[0].draw, trace.calls[1].draw, trace.calls[2].draw}),
                ElementsAre(1, 0, 0));
    EXPECT_TRUE(trace.calls[3].failed);
    EXPECT_EQ(trace.duration, 70);
    EXPECT_THAT(trace.threads.at(7), ElementsAre(0, 1, 3));
    EXPECT_THAT(findCalls(trace, " (3  DRAW "), ElementsAre(1, 2));
}

TEST(Launch, WordsAreSplitAsAShellWouldButNothingRuns) {
    const QStringList words{"a b", "it's", "$HOME", "*", "é", ""};
    EXPECT_EQ(splitWords(joinWords(words)), words);
    EXPECT_EQ(splitWords(" -x  \"one two\" 'three'\r\n"), (QStringList{"-x", "one two", "three"}));
    for (const char* text : {"'open", "a | b", "$(true)"})
        EXPECT_EQ(splitWords(text), std::nullopt) << text;
    EXPECT_TRUE(faultOf({{"game"}, {}, {"DEBUG"}}).contains("NAME=VALUE"));
}

TEST(Curl, AShellPassesOnExactlyWhatWasSent) {
    ServerLink link;
    link.setAddress(QUrl("http://localhost:1"));
    const QByteArray body = "it's $(echo no) `echo no` %s \\n\n\"é\"";
    QProcess shell;
    shell.start("sh", {"-c", "curl() { cat; printf '|%s' \"$@\"; }; " +
                                 link.curl({.path = withArgument("/Set", "name", "a[0] & 'b'"),
                                            .body = body})});
    ASSERT_TRUE(shell.waitForFinished());
    EXPECT_EQ(shell.readAll().toStdString(),
              (body + "|-g|http://localhost:1/Set?name=a%5B0%5D%20%26%20%27b%27|--data-binary|@-")
                  .toStdString());
}

} // namespace

} // namespace stillframe::client
