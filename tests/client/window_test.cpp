// The window's manners, against a server of an API that does not exist, which can be made to fail.
#include "client/views/widgets/theme.h"
#include "tests/client/fake_server.h"
#include "tests/client/user.h"
#include "tests/client/xml_reply.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QBuffer>
#include <QCheckBox>
#include <QDockWidget>
#include <QLabel>
#include <QSlider>
#include <gtest/gtest.h>

namespace stillframe::client {
namespace {

using protocol::Event;
using State = models::Session::State;

const QString root = "/42/Imaginary/";
const QString captureCommand =
    root + "TC?Speed=0&FC/Capture&TC?PausedWithFrameCapture=True&Stream=5";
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
        setRoutes({"CommandTree.xml", "TC/Speed", "FC/Capture", "FC/Fidelity.xml",
                   "FD/DrawCallList.xml", "FD/GetFrameBufferImage.png", "FP/CounterInfo.xml",
                   "FP/Profiler.xml"});
        std::vector<Event> events;
        for (int draw = 1; draw <= drawCount; ++draw) {
            events.push_back({Event::Kind::Draw, static_cast<std::uint32_t>(draw), "paint"});
            QImage image(16, 16, QImage::Format_RGB32);
            image.fill(colourAfter(draw));
            QBuffer png;
            image.save(&png, "PNG");
            server.set(picturePath(draw), png.data());
        }
        server.set(root + "FD/DrawCallList.xml", xmlReply(events));
        server.set(root + "FC/Fidelity.xml", xmlReply(protocol::Fidelity{0, 256, "driver"}));
    }

    void setRoutes(const std::vector<std::string>& routes) {
        protocol::CommandTree tree;
        for (const std::string& route : routes)
            tree.children.push_back({.tag = "Command", .url = '/' + route});
        server.set(root + "CommandTree.xml?details=1", xmlReply(tree));
    }
    // The open docks, and the items of the menus.
    QStringList offered() const {
        QStringList names;
        for (const QDockWidget* dock : user.window.findChildren<QDockWidget*>()) {
            if (!dock->isHidden())
                names << dock->objectName();
        }
        for (const QMenu* menu : user.window.findChildren<QMenu*>()) {
            for (const QAction* action : menu->actions()) {
                if (action->isVisible())
                    names << action->objectName();
            }
        }
        for (const char* always : {"", "open", "saveEdits", "close", "dark", "help"})
            names.removeAll(always);
        names.removeIf(
            [](const QString& name) { return name.endsWith("Curl") || name.endsWith("Layout"); });
        names.removeDuplicates();
        names.sort();
        return names;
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
    bool shows(int draw) { return user.colourAt({8, 8}) == colourAfter(draw); }
    void attach() {
        user.type("address", ' ' + server.address());
        user.click("connect");
        EVENTUALLY(user.can("capture") && session.acceptsCommands());
    }
    void capture() {
        attach();
        user.command("capture");
        setProcess("held", 7);
        EVENTUALLY(session.frame().isOpen() && !session.copies().newest().isEmpty());
        user.settle();
    }

    PrivateSettings settings;
    FakeServer server;
    User user{"/missing/stillframe"};
    models::Session& session = user.session;
};

TEST_F(Window, ConnectingLeavesTheProgramAloneAndOffersOnlyItsViews) {
    attach();
    EXPECT_EQ(session.state(), State::Running);
    for (const char* request : {"Speed=", "FC/Capture", "FD/", "FP/"})
        EXPECT_TRUE(server.requests(request).empty()) << request;
    EXPECT_TRUE(user.can("profilerAction"));
    EXPECT_FALSE(user.can("meshAction"));
    EXPECT_TRUE(user.window.findChild<QWidget*>("meshDock")->isHidden());
}

TEST_F(Window, AnEmptyServerOffersOnlyItsOwnViewsUntilAProcessComes) {
    server.set("/Process.xml", "<ProcessList/>");
    session.connectTo(server.address());
    EVENTUALLY(session.state() == State::Waiting);
    EXPECT_EQ(offered().join(' ').toStdString(), "commandsAction commandsDock logAction logDock");
    for (const char* name : {"scrubber", "speed", "processes", "badge"})
        EXPECT_FALSE(user.window.findChild<QWidget*>(name)->isVisible()) << name;
    EXPECT_TRUE(user.find("serverLog").isVisible());

    setProcess("running", 0);
    EVENTUALLY(user.text("noticeButton", "picture") == "Capture");
    EXPECT_GE(user.find("drawsDock").width(), user.window.width() / 5);
}

TEST_F(Window, AnApiWithNeitherClocksNorDrawsOffersNothingForThem) {
    setRoutes({"CommandTree.xml", "FC/Capture", "FC/Release", "FD/Check.xml"});
    attach();
    EXPECT_EQ(offered().join(' ').toStdString(),
              "capture commandsAction commandsDock findingsAction findingsDock logAction logDock");
    for (const char* name : {"scrubber", "speed"})
        EXPECT_FALSE(user.window.findChild<QWidget*>(name)->isVisible()) << name;
    setProcess("held", 0);
    EVENTUALLY(user.can("pause"));
}

TEST_F(Window, NothingLeadsToAShaderDebuggerThatTheApiLacks) {
    std::vector<std::string> routes{"FC/Capture", "TC/Speed", "FD/DrawCallList.xml", "FD/Mesh.xml"};
    const auto leadsThere = [&] {
        user.show("mesh");
        user.settle();
        return std::pair(user.can("stepsAction"), !user.text("debugVertex").isEmpty());
    };
    setRoutes(routes);
    capture();
    EXPECT_EQ(leadsThere(), std::pair(false, false));
    routes.emplace_back("FD/ShaderTrace.xml");
    setRoutes(routes);
    session.readBack();
    EVENTUALLY(session.offers("FD/ShaderTrace.xml"));
    session.frame().select(1);
    EXPECT_EQ(leadsThere(), std::pair(true, true));
}

TEST_F(Window, ResumesAtTheEarlierSpeed) {
    setSpeed("0.250000");
    attach();
    setSpeed("0.000000");
    user.command("pause");
    EVENTUALLY(session.state() == State::Paused);
    setSpeed("0.250000");
    user.command("pause");
    EVENTUALLY(session.state() == State::Running);
    EXPECT_EQ(server.requests("Speed="),
              (QStringList{root + "TC?Speed=0", root + "FC?Release=1&TC?Speed=0.250000"}));
}

TEST_F(Window, OpensOnTheLastDrawAndEveryViewFollowsTheSelection) {
    capture();
    EXPECT_TRUE(shows(drawCount));
    EXPECT_EQ(user.text("badge"), "Exact replay");
    user.click("previous");
    EVENTUALLY(shows(drawCount - 1));
    auto& draws = user.find<QAbstractItemView>("draws");
    EXPECT_EQ(draws.currentIndex().row(), drawCount - 2);
    draws.setCurrentIndex(draws.model()->index(1, 0));
    EVENTUALLY(shows(2));
    EXPECT_EQ(user.find<QSlider>("scrubber").value(), 2);
    EXPECT_TRUE(server.requests("BreakPoint").empty());
}

TEST_F(Window, ShowsACaptureThatTheProgramAskedFor) {
    attach();
    setProcess("running", 12);
    EVENTUALLY(shows(drawCount));
    EXPECT_EQ(session.state(), State::Running);
}

TEST_F(Window, AFileCanBeNeitherPausedNorCaptured) {
    setProcess("file", 3);
    session.connectTo(server.address());
    EVENTUALLY(shows(drawCount));
    EXPECT_FALSE(user.can("pause") || user.can("capture") || user.can("step"));
}

TEST_F(Window, ScrubbingAsksOnlyForTheNewestPictureAndNamesTheOneShown) {
    user.window.findChild<QCheckBox*>("thumbnails")->setChecked(false);
    capture();
    server.hold(picturePath(1));
    for (int draw = 1; draw <= 7; ++draw)
        user.find<QSlider>("scrubber").setValue(draw);
    EVENTUALLY(server.requests("png").contains(picturePath(1)));
    EXPECT_EQ(user.text("caption", "picture"), "Picture: After draw 9, paint, 16 × 16 (updating…)");
    server.release();
    EVENTUALLY(shows(7));
    EXPECT_EQ(server.requests("png"),
              (QStringList{picturePath(drawCount), picturePath(1), picturePath(7)}));
}

TEST_F(Window, AViewOutOfSightAsksForNothing) {
    user.window.findChild<QCheckBox*>("thumbnails")->setChecked(false);
    capture();
    user.click("closeView", "picture");
    session.frame().select(3);
    user.settle();
    EXPECT_FALSE(server.requests("png").contains(picturePath(3)));
    user.show("picture");
    EVENTUALLY(shows(3));
}

TEST_F(Window, ALateReplyOfAnOlderCaptureIsDropped) {
    capture();
    server.hold(picturePath(1));
    session.frame().select(1);
    EVENTUALLY(server.requests("png").contains(picturePath(1)));
    setProcess("held", 8);
    EVENTUALLY(session.frame().selected() == drawCount);
    server.release();
    user.settle();
    EXPECT_TRUE(shows(drawCount));
}

TEST_F(Window, TheBadgeOwnsUpToDifferences) {
    server.set(root + "FC/Fidelity.xml",
               xmlReply(protocol::Fidelity{12, 256, "driver", {"<b>shared</b> memory"}}));
    capture();
    EXPECT_EQ(user.text("badge"), "Replay differs");
    user.click("badge");
    const auto& reasons = user.find<QLabel>("qt_msgbox_label");
    EXPECT_TRUE(reasons.text().startsWith("12 of 256 pixels") &&
                reasons.text().endsWith("<b>shared</b> memory"));
    EXPECT_EQ(reasons.textFormat(), Qt::PlainText);
}

TEST_F(Window, ShowsTheServersErrorAsPlainTextAndGoesOn) {
    server.set(root + "FP/CounterInfo.xml", "Error: <b>the player</b> crashed.", 502);
    capture();
    user.command("profile");
    EVENTUALLY(user.text("notice", "profiler") == "<b>the player</b> crashed.");
    EXPECT_EQ(user.find<QLabel>("notice", "profiler").textFormat(), Qt::PlainText);
    user.click("noticeButton", "profiler");
    EVENTUALLY(server.requests("CounterInfo").size() == 2);
}

TEST_F(Window, AMalformedReplyIsNamedAndCanBeAskedForAgain) {
    server.set(root + "FD/DrawCallList.xml", "<XML><drawcall>");
    setProcess("held", 7);
    attach();
    EVENTUALLY(user.text("message").contains("reply could not be understood"));
    server.set(root + "FD/DrawCallList.xml", xmlReply(std::vector<Event>(2)));
    server.set(picturePath(2), "no picture");
    user.click("remedy");
    EVENTUALLY(user.text("notice", "picture").contains("not a PNG"));
    user.click("previous");
    EVENTUALLY(shows(1));
}

TEST_F(Window, ACaptureThatHangsCanBeCancelled) {
    server.hold(captureCommand);
    attach();
    user.command("capture");
    EVENTUALLY(user.text("activity") == "Capturing…");
    user.click("cancel");
    EVENTUALLY(user.can("capture"));
    EXPECT_EQ(user.text("message"), "");
}

TEST_F(Window, FindsItsServerAndItsCaptureAgain) {
    capture();
    server.close();
    EVENTUALLY(session.state() == State::Lost);
    EXPECT_TRUE(user.text("message").contains(server.address()));
    EXPECT_EQ(user.text("remedy"), "Reopen the capture");
    server.restart();
    EVENTUALLY(shows(drawCount));
    EXPECT_EQ(user.text("message"), "");
}

TEST_F(Window, SaysSoIfTheServerTakesTheCaptureWithIt) {
    server.hold(root + "FC/Save.sfc?temporary=1");
    setProcess("held", 7);
    attach();
    EVENTUALLY(shows(drawCount));
    server.close();
    EVENTUALLY(user.text("message").contains("The capture is lost"));
    EXPECT_FALSE(user.can("save"));
}

TEST_F(Window, SaysWhyItCannotStart) {
    server.set("/Process.xml", "Not found", 404);
    session.connectTo(server.address());
    EVENTUALLY(user.text("message").contains("Is it a Stillframe server?"));
    EXPECT_EQ(session.state(), State::Idle);
    session.connectTo("not an address");
    EXPECT_TRUE(user.text("message").contains("such as localhost:8080"));
    user.type("program", "game");
    user.type("arguments", "'open");
    user.click("launch");
    EXPECT_TRUE(user.text("message").contains("Close each quote"));
    user.type("arguments", "");
    user.click("launch");
    EVENTUALLY(user.text("message").contains("Cannot start /missing/stillframe"));
    EXPECT_EQ(user.text("program"), "game");
}

TEST_F(Window, RemembersItsLayoutAndColours) {
    attach();
    user.click("closeView", "draws");
    user.command("dark");
    ASSERT_TRUE(user.window.close());
    QApplication::setPalette(QPalette(Qt::white));
    views::applySavedTheme();
    EXPECT_TRUE(views::isDarkTheme());
    User later("/missing/stillframe");
    later.clickRow("recent", server.address());
    EVENTUALLY(later.can("capture"));
    const auto* draws = later.window.findChild<QWidget*>("drawsDock");
    EXPECT_TRUE(draws->isHidden());
    later.command("debuggingLayout");
    EXPECT_FALSE(draws->isHidden());
}

} // namespace

} // namespace stillframe::client
