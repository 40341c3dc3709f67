// On labelled_passes, whose header says what each draw is.
#include "tests/client/scenarios.h"

#include <QCheckBox>
#include <QComboBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>
#include <Qsci/qsciscintilla.h>

namespace stillframe::client {
namespace {

constexpr QPoint onWall(10, 100);
constexpr QPoint onSign(80, 20);
constexpr QRgb red = qRgb(255, 0, 0);
constexpr QRgb green = qRgb(0, 255, 0);

} // namespace

void Scenarios::seeWhatADrawUses() {
    const PrivateSettings settings;
    User user;
    user.click("callStacks");
    launchAndCapture(user, "labelled_passes");
    EVENTUALLY(user.rows("uses").endsWith("Normal") && user.rows("uses").contains("Inputs"));
    QVERIFY(user.rows("draws").contains("Albedo, Normal"));
    EVENTUALLY(user.text("leadingCalls").startsWith("glBindFramebuffer(GL_FRAMEBUFFER, 0)\nglUse"));
    EVENTUALLY(user.text("callStack").contains("labelled_passes"));
    user.clickRow("uses", "Albedo");
    EVENTUALLY(user.colourAt(onSign) == green);

    user.session.frame().select(2);
    user.clickRow("uses", "Outputs");
    user.clickRow("uses", "Normal");
    EVENTUALLY(user.colourAt(onWall) == qRgb(0, 0, 255));
    QCOMPARE(user.find<QComboBox>("target").currentText(), "Normal");
    EVENTUALLY(user.text("pictureSummary", "picture") == "min 0, max 1, 6144 NaN values");
    const auto& black = user.find<QLineEdit>("black", "picture");
    user.click("autoRange", "picture");
    user.choose("channels", "Blue");
    EVENTUALLY(black.placeholderText() == "0.3999");
    user.click("autoRange", "picture");
    user.choose("channels", "RGB");
    user.session.frame().select(4); // which has no second target
    EVENTUALLY(user.colourAt(onWall) == red);

    user.choose("target", "Colour");
    user.session.frame().select(2);
    user.choose("overlay", "Cleared before this pass");
    EVENTUALLY(user.colourAt(onSign) == qRgb(0, 0, 0) && user.colourAt(onWall) == red);
    user.show("graph");
    QTest::mouseClick(&user.find("graph"), Qt::LeftButton, {}, {30, 18});
    QCOMPARE(user.session.frame().selected(), 1);
    for (const char* layout : {"shadersLayout", "profilingLayout", "debuggingLayout"}) {
        user.command(layout);
        QVERIFY(user.find("pictureDock").height() > 100);
    }
    user.command("help");
    QVERIFY(user.find<QTextBrowser>("manual").toPlainText().startsWith("The client"));
}

void Scenarios::followANanToItsSource() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "labelled_passes");
    user.pick(onSign);
    EVENTUALLY(user.rows("inputs").join(' ').contains("x 80, y 20: RGBA 0, 1, 0, 1"));
    user.clickRow("inputs", "Normal  not finite");
    EVENTUALLY(user.text("historySummary").endsWith("of Normal."));
    QCOMPARE(user.session.frame().selected(), 3);
    QCOMPARE(user.clicks, 4);
    EVENTUALLY(user.find<QComboBox>("target").currentText() == "Normal");

    user.session.frame().select(1);
    user.show("advice");
    user.type("adviceFilter", "NAN output 1");
    EVENTUALLY(user.rows("advice").size() == 1);
    QVERIFY(!user.rows("advice")[0].contains("overlay="));
    user.clickRow("advice", "NaN");
    const auto pixel = user.session.focus().pixel().value_or(models::Focus::Pixel());
    QVERIFY(pixel.draw == 3 && pixel.output == 1 && pixel.at != onSign);
}

void Scenarios::mendAFaultedStride() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "labelled_passes", "--short-stride");
    EVENTUALLY(user.window.findChild<QWidget*>("adviceDock")->windowTitle() == "Advice (1)");
    user.show("advice");
    user.clickRow("advice", "In “Sign”");
    EVENTUALLY(user.rows("boundBuffers", 2) == QStringList{"⚠ 12", "12"});
    QCOMPARE(user.rows("boundBuffers", 1), (QStringList{"Sign", "Sign"}));
    user.clickRow("boundBuffers", "⚠", 2);
    QTest::keyClick(&user.find("boundBuffers"), Qt::Key_Return);
    auto* dialog = user.window.findChild<QInputDialog*>();
    QVERIFY(dialog);
    dialog->setTextValue("20");
    dialog->accept();
    EVENTUALLY(user.rows("boundBuffers", 0).size() == 2 && user.colourAt(onSign) == green &&
               user.text("badge") == "Changed replay");
}

void Scenarios::readDataInItsShape() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "labelled_passes");
    user.show("resources");
    user.clickRow("resources", "Particles");
    EVENTUALLY(user.rows("rows", 1) == QStringList{"0.5", "1.5", "2.5", "3.5"});
    QCOMPARE(user.rows("rows")[3], "3, 6, 0");
    QVERIFY(user.text("rowCount").contains("alive = 4"));

    user.session.frame().select(3);
    user.show("mesh");
    EVENTUALLY(user.rows("rows").size() == 4 && user.text("debugVertex").endsWith("vertex 0"));
    user.settle();
    QWidget& mesh = user.find("meshCanvas");
    const int half = int(0.95 * std::min(mesh.width(), mesh.height()) / std::sqrt(8));
    QTest::mouseClick(&mesh, Qt::LeftButton, {}, mesh.rect().center() + QPoint(half, -half));
    EVENTUALLY(user.text("debugVertex").endsWith("vertex 3"));

    user.show("shader");
    auto& editor = user.find<QsciScintilla>("source");
    const auto isGrey = [&](const char* text) {
        return editor.SendScintilla(QsciScintilla::SCI_INDICATORVALUEAT, 8,
                                    long(editor.text().indexOf(text))) != 0;
    };
    EVENTUALLY(editor.text().contains("FLAT") && isGrey("vec4(1)"));
    QVERIFY(!isGrey("vec4(tint"));
    user.type("findInShader", "ALBEDO =");
    QCOMPARE(user.text("foundInShader"), "2 found");
    QCOMPARE(editor.selectedText(), "albedo =");
}

void Scenarios::seeALeakAndLoseNoKey() {
    const PrivateSettings settings;
    User user;
    user.type("program", User::program("labelled_passes"));
    user.type("arguments", "--leak");
    user.find<QSpinBox>("launchLookBack").setValue(3);
    user.find<QSpinBox>("launchFrames").setValue(2);
    user.click("launch");
    EVENTUALLY(user.find("liveObjects").accessibleDescription().contains("rising"));
    const QStringList lines = user.find("liveObjects").accessibleDescription().split('\n');
    QVERIFY(lines[0].startsWith("textures") && lines.filter("rising").size() == 1);
    QVERIFY(user.find<QCheckBox>("lookBack").isChecked());

    user.command("capture");
    EVENTUALLY(user.session.frame().frames().size() == 2);
    const auto last = [&] {
        const auto& frames = user.session.frame().frames();
        return frames.empty() ? 0 : frames.back().number;
    };
    const std::uint64_t before = last();
    for (int press = 0; press < 3; ++press)
        user.window.findChild<QAction*>("step")->trigger();
    EVENTUALLY(last() == before + 3);
}

} // namespace stillframe::client
