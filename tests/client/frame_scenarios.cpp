#include "tests/client/scenarios.h"

#include <QCheckBox>
#include <QLabel>
#include <QListWidget>
#include <QSpinBox>
#include <QTest>

namespace stillframe::client {
namespace {

// Of one_fault.
constexpr QPoint inBlueSquare(32, 48);
constexpr QRgb blue = qRgb(0, 0, 255);
constexpr QRgb magenta = qRgb(255, 0, 255);

void launchSteadyScene(User& user, const QString& arguments) {
    user.type("program", User::program("one_fault"));
    user.type("arguments", arguments);
    user.click("launch");
    EVENTUALLY(user.text("liveTimes").contains("99th percentile"));
}

} // namespace

void Scenarios::watchAndCaptureSeveralFrames() {
    const PrivateSettings settings;
    User user;
    launchSteadyScene(user, "");
    const auto& live = user.find<QLabel>("livePicture");
    EVENTUALLY(!live.pixmap().isNull());
    const QImage shown = live.pixmap().toImage();
    QCOMPARE(shown.pixel(inBlueSquare * shown.width() / 128), blue);

    user.find<QSpinBox>("framesToCapture").setValue(4);
    user.command("capture");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt(inBlueSquare) == blue);
    const models::CapturedFrame& frame = user.session.frame();
    QCOMPARE(user.rows("filmStrip").size(), 4);
    QCOMPARE(frame.selected(), 20);
    user.clickRow("filmStrip", QString::number(frame.frames()[1].number) + '\n');
    QCOMPARE(frame.selected(), 10);
    user.click("next");
    QCOMPARE(user.find<QListWidget>("filmStrip").currentRow(), 2);
    EVENTUALLY(user.text("badge") == "Exact replay");

    user.command("profile");
    EVENTUALLY(user.session.frame().profile().timeOf(11, 15) > 0 &&
               !user.session.frame().profile().busy());
    QVERIFY(!user.session.frame().profile().isTimed(1, 5));
    const QString time = models::millisecondsText(user.session.frame().profile().timeOf(11, 15));
    EVENTUALLY(user.text("caption", "profiler").startsWith("The draws take " + time));
}

void Scenarios::catchAFlickerAndAStutter() {
    const PrivateSettings settings;
    User user;
    launchSteadyScene(user, "--fault uniform --at 1200");
    user.find<QCheckBox>("onFlicker").click();
    EVENTUALLY(user.colourAt(inBlueSquare) == magenta);
    QCOMPARE(user.session.frame().frameNumber(), 1200);
    EVENTUALLY(!user.find<QCheckBox>("onFlicker").isChecked());
    user.show("compare");
    user.click("compareFrameBefore");
    EVENTUALLY(user.rows("differences")
                   .join(' ')
                   .contains("PS tint is 1, 0, 1, 1, where they have 0, 0, 1, 1"));

    user.click("saveLast");
    EVENTUALLY(user.session.frame().frameNumber() > 1201);

    User other;
    launchSteadyScene(other, "--fault read-back --at 1200");
    other.find<QSpinBox>("slowLimit").setValue(500);
    other.find<QCheckBox>("onSlow").click();
    other.find("timeSpent");
    EVENTUALLY(other.rows("timeSpent", 2).value(1).startsWith("read-backs"));
}

} // namespace stillframe::client
