// The window, driven as a user would drive it, against a server of an API that does not exist.
#include "client/models/session.h"
#include "client/views/main_window.h"
#include "tests/client/fake_server.h"
#include "tests/client/xml_reply.h"

#include <QAbstractItemView>
#include <QAction>
#include <QBuffer>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTest>
#include <gtest/gtest.h>

#define EVENTUALLY(condition) ASSERT_TRUE(QTest::qWaitFor([&] { return condition; }, 30'000))

namespace stillframe::client {
namespace {

using protocol::Event;
using State = models::Session::State;

const QString root = "/42/Imaginary/";
constexpr int drawCount = 9;

QRgb colourAfter(int draw) {
    return qRgb(20 * draw, 200, 0);
}

QString picturePath(int draw) {
    return root + "FD/GetFrameBufferImage.png?draw=" + QString::number(draw);
}

class Window : public testing::Test {
protected:
    void SetUp() override {
        setProcess("running", 0);
        setSpeed("1.000000");
        std::vector<Event> events;
        for (int draw = 1; draw <= drawCount; ++draw) {
            events.push_back({Event::Kind::Draw, static_cast<std::uint32_t>(draw), "paint"});
            QImage image(16, 16, QImage::Format_RGB32);
            image.fill(colourAfter(draw));
            QBuffer png;
            image.save(&png, "PNG");
            server.set(picturePath(draw), png.data());
        }
        setXml("FD/DrawCallList.xml", events);
        setXml("FC/Fidelity.xml", protocol::Fidelity{0, 256, "driver"});
        window.show();
    }

    void setProcess(const QString& state, int capturedFrame) {
        const QString xml = "<ProcessList><Process><Name>game</Name><PID>42</PID><State>%1</State>"
                            "<CapturedFrame>%2</CapturedFrame><API attached='%3'>Imaginary</API>"
                            "</Process></ProcessList>";
        server.set("/Process.xml", xml.arg(state, QString::number(capturedFrame),
                                           state == "ended" ? "FALSE" : "TRUE")
                                       .toUtf8());
    }
    void setSpeed(const QByteArray& speed) {
        server.set(root + "TC/Settings.xml", "<XML><speed>" + speed + "</speed></XML>");
    }
    void setXml(const QString& path, const auto&... values) {
        server.set(root + path, QByteArray::fromStdString(xmlReply(values...)));
    }

    template <typename Widget>
    Widget& find(const char* name) {
        return *window.findChild<Widget*>(name);
    }
    QString text(const char* name) {
        return find<QLabel>(name).isVisible() ? find<QLabel>(name).text() : QString();
    }
    QRgb shownColour() {
        const QImage canvas = find<QWidget>("canvas").grab().toImage();
        return canvas.pixel(canvas.rect().center());
    }
    void attach() {
        session.connectTo(server.address());
        EVENTUALLY(find<QAction>("capture").isEnabled());
    }
    void capture() {
        attach();
        find<QAction>("capture").trigger();
        setProcess("held", 7);
        EVENTUALLY(session.frame().isOpen() && session.activity().isEmpty());
    }

    FakeServer server;
    models::Session session{"/missing/stillframe"};
    views::MainWindow window{session};
};

TEST_F(Window, ConnectingLeavesTheProgramAlone) {
    attach();
    EXPECT_EQ(session.state(), State::Running);
    for (const char* request : {"Speed=", "FC/Capture", "FD/", "FP/"})
        EXPECT_TRUE(server.requests(request).empty()) << request;
}

TEST_F(Window, ResumesAtTheEarlierSpeed) {
    setSpeed("0.250000");
    attach();
    setSpeed("0.000000");
    find<QAction>("pause").trigger();
    EVENTUALLY(find<QAction>("pause").text() == "Resume" && session.acceptsCommands());
    setSpeed("0.250000");
    find<QAction>("pause").trigger();
    EVENTUALLY(session.state() == State::Running);
    EXPECT_EQ(server.requests("Speed="),
              (QStringList{root + "TC?Speed=0", root + "TC?Speed=0.250000"}));
    EXPECT_EQ(server.requests("Release").size(), 1);
}

TEST_F(Window, OpensOnTheLastDrawAndStepsBack) {
    capture();
    EXPECT_EQ(shownColour(), colourAfter(drawCount));
    EXPECT_EQ(text("badge"), "Exact replay");
    EXPECT_EQ(session.state(), State::Paused);
    EXPECT_EQ(server.requests("FC/Capture").size(), 1);
    find<QPushButton>("previous").click();
    EVENTUALLY(shownColour() == colourAfter(drawCount - 1));
    auto& draws = find<QAbstractItemView>("draws");
    EXPECT_EQ(draws.currentIndex().row(), drawCount - 2);
    draws.setCurrentIndex(draws.model()->index(1, 0));
    EVENTUALLY(shownColour() == colourAfter(2));
    EXPECT_EQ(find<QSlider>("scrubber").value(), 2);
}

TEST_F(Window, ShowsACaptureThatTheProgramAskedFor) {
    attach();
    setProcess("running", 12);
    EVENTUALLY(shownColour() == colourAfter(drawCount));
    EXPECT_EQ(session.state(), State::Running);
}

TEST_F(Window, AFileCanBeNeitherPausedNorCaptured) {
    setProcess("file", 3);
    session.connectTo(server.address());
    EVENTUALLY(shownColour() == colourAfter(drawCount));
    EXPECT_FALSE(find<QAction>("pause").isEnabled());
    EXPECT_FALSE(find<QAction>("capture").isEnabled());
}

TEST_F(Window, ScrubbingAsksOnlyForTheNewestPicture) {
    capture();
    server.hold(picturePath(1));
    for (int draw = 1; draw <= 7; ++draw)
        find<QSlider>("scrubber").setValue(draw);
    EVENTUALLY(server.requests("png").contains(picturePath(1)));
    server.release();
    EVENTUALLY(shownColour() == colourAfter(7));
    EXPECT_EQ(server.requests("png"),
              (QStringList{picturePath(drawCount), picturePath(1), picturePath(7)}));
}

TEST_F(Window, TheBadgeOwnsUpToDifferences) {
    setXml("FC/Fidelity.xml", protocol::Fidelity{12, 256, "driver", {"shared memory"}});
    capture();
    EXPECT_EQ(text("badge"), "Replay differs");
    EXPECT_TRUE(text("fidelity").startsWith("12 of 256 pixels"));
    EXPECT_TRUE(find<QWidget>("warnings").isVisible());
}

TEST_F(Window, CountersSortAsNumbersAndSelectTheirDraw) {
    const protocol::Counter samples{"Samples", "", "UInt64", "items"};
    setXml("FP/CounterInfo.xml", protocol::CounterSet{{samples}});
    setXml("FP/Profiler.xml", protocol::CounterTable{{samples}, {{1, {9}}, {2, {100}}, {3, {20}}}},
           std::vector<Event>());
    capture();
    find<QPushButton>("profile").click();
    auto& table = find<QAbstractItemView>("counters");
    EVENTUALLY(table.model()->rowCount() == 3);
    table.model()->sort(models::CounterTable::FirstCounter, Qt::DescendingOrder);
    table.setCurrentIndex(table.model()->index(0, 0));
    EVENTUALLY(shownColour() == colourAfter(2));
}

TEST_F(Window, ShowsTheServersErrorAsPlainTextAndGoesOn) {
    server.set(root + "FP/CounterInfo.xml", "Error: <b>the player</b> crashed.", 500);
    capture();
    find<QPushButton>("profile").click();
    EVENTUALLY(text("message") == "<b>the player</b> crashed.");
    EXPECT_EQ(find<QLabel>("message").textFormat(), Qt::PlainText);
    find<QPushButton>("previous").click();
    EVENTUALLY(shownColour() == colourAfter(drawCount - 1));
}

TEST_F(Window, ACaptureThatHangsCanBeCancelled) {
    server.hold(root + "FC/Capture");
    attach();
    find<QAction>("capture").trigger();
    EVENTUALLY(!server.requests("FC/Capture").empty());
    EXPECT_EQ(text("activity"), "Capturing…");
    find<QPushButton>("cancel").click();
    EVENTUALLY(find<QAction>("capture").isEnabled());
}

TEST_F(Window, ACaptureOutlivesItsProgram) {
    capture();
    setProcess("ended", 7);
    EVENTUALLY(session.state() == State::Ended);
    EXPECT_FALSE(find<QAction>("capture").isEnabled());
    find<QPushButton>("previous").click();
    EVENTUALLY(shownColour() == colourAfter(drawCount - 1));
}

TEST_F(Window, FindsItsServerAndItsCaptureAgain) {
    capture();
    server.close();
    EVENTUALLY(session.state() == State::Lost);
    EXPECT_TRUE(text("message").contains(server.address()));
    server.restart();
    EVENTUALLY(shownColour() == colourAfter(drawCount));
    EXPECT_EQ(text("message"), "");
}

TEST_F(Window, SaysWhyItCannotStart) {
    server.set("/Process.xml", "Not found", 404);
    session.connectTo(server.address());
    EVENTUALLY(text("message").contains("Is it a Stillframe server?"));
    EXPECT_EQ(session.state(), State::Idle);
    session.connectTo("not an address");
    EXPECT_TRUE(text("message").contains("such as localhost:8080"));
    session.launch({"game"});
    EVENTUALLY(text("message").contains("Cannot start /missing/stillframe"));
    EXPECT_EQ(session.state(), State::Idle);
}

} // namespace
} // namespace stillframe::client
