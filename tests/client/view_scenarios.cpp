#include "tests/client/scenarios.h"

#include <QApplication>
#include <QFile>
#include <QInputDialog>
#include <QProcess>
#include <QRegularExpression>
#include <QSlider>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <Qsci/qsciscintilla.h>

namespace stillframe::client {
namespace {

void pointAt(QWidget& widget, QPoint place, Qt::MouseButtons held = {}) {
    QMouseEvent move(QEvent::MouseMove, place, widget.mapToGlobal(place), Qt::NoButton, held, {});
    QApplication::sendEvent(&widget, &move);
}

void scroll(QWidget& widget, QPoint place, int notches) {
    QWheelEvent wheel(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &wheel);
}

} // namespace

void Scenarios::reachAPixelsDrawInFourClicks() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "known_areas");
    user.pick(inFirstQuad);
    user.clickRow("history", "Last to change");
    QCOMPARE(user.session.frame().selected(), 2);
    QCOMPARE(user.clicks, 4);
    QVERIFY(user.rows("history").value(2).startsWith("Draw 3  failed depth test"));
    QVERIFY(user.text("pixelDetails").contains("Shader's output\n   RGBA 1, 0, 0, 1"));
    EVENTUALLY(user.text("caption", "picture").contains("After draw 2,"));

    QWidget& canvas = user.find("canvas", "picture");
    const QPoint place = user.placeOf({24, 90});
    const int zoom = user.text("zoom").chopped(1).toInt();
    scroll(canvas, place, 2);
    QCOMPARE(user.text("zoom").chopped(1).toInt(), 2 * zoom);
    pointAt(canvas, place);
    EVENTUALLY(user.text("value").startsWith("x 24, y 90 · RGBA 1, 0, 0, 1 · depth 0.5"));
    user.click("fit");
    user.choose("channels", "Red");
    EVENTUALLY(user.colourAt({24, 90}) == qRgb(255, 255, 255));
    user.type("white", "5,1\r");
    EVENTUALLY(user.colourAt({24, 90}) == qRgb(50, 50, 50));
    user.type("black", "9\r");
    QVERIFY(user.text("notice", "picture").contains("the lower one first"));
    user.choose("overlay", "This draw");
    EVENTUALLY(user.colourAt({24, 90}) == qRgb(255, 0, 255));
}

void Scenarios::editAShader() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "known_areas");
    user.session.frame().select(5);
    user.show("pipeline");
    user.click("editShader");
    auto& editor = user.find<QsciScintilla>("source");
    const QString original = editor.text();
    const int line = static_cast<int>(original.left(original.indexOf("2000")).count('\n'));
    editor.setText(QString(original).replace("2000", "nonsense"));
    user.click("apply");
    // QScintilla 2.14's own annotation() never reads the text.
    const auto annotation = [&] {
        QByteArray text(editor.SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, line), '\0');
        editor.SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, line,
                             static_cast<void*>(text.data()));
        return text;
    };
    EVENTUALLY(annotation().contains("nonsense"));
    QVERIFY(user.session.frame().changes().empty());

    const QString mended =
        QString(original).replace("2000", "0").replace("tint + vec4(0, value, 0, 0)", "vec4(1)");
    editor.setText(mended);
    user.session.frame().select(2);
    EVENTUALLY(editor.text() != mended);
    user.session.frame().select(5);
    EVENTUALLY(editor.text() == mended);
    user.click("apply");
    EVENTUALLY(user.text("shaderMessages")
                   .contains(QRegularExpression(
                       "Draw 5 took [0-9.]+ ms .* before, and takes [0-9.]+ ms")));
    EVENTUALLY(user.text("badge") == "Changed replay");
    user.show("picture");
    EVENTUALLY(user.colourAt({64, 30}) == qRgb(255, 255, 255));

    user.show("shader");
    user.settle();
    user.click("revert");
    EVENTUALLY(user.text("badge") == "Exact replay");
    user.settle();
    QCOMPARE(editor.text(), original);
    editor.undo();
    QCOMPARE(editor.text(), mended);
}

void Scenarios::profile() {
    const PrivateSettings settings;
    const QTemporaryDir folder;
    User user;
    launchAndCapture(user, "known_areas");
    user.command("profile");
    EVENTUALLY(user.rows("counters").size() == 6);
    EVENTUALLY(user.text("timing").contains("median of 5 runs"));
    QVERIFY(user.session.frame().profile().hasTimes());
    QVERIFY(user.rows("counters", 2).first().contains(QRegularExpression(R"(^\S+ \(\S+–\S+\)$)")));
    auto& table = user.find<QTableView>("counters");
    QCOMPARE(table.model()->headerData(3, Qt::Horizontal), "SamplesPassed");
    table.sortByColumn(3, Qt::DescendingOrder);
    QCOMPARE(user.rows("counters", 3).first(4), (QStringList{"8192", "4096", "256", "100"}));
    user.clickRow("counters", "4096", 3);
    QCOMPARE(user.session.frame().selected(), 2);

    user.click("pickCounters");
    user.click("noCounters");
    QVERIFY(!user.rows("counterList", 1).contains(""));
    user.type("counterFilter", "samplespassed");
    user.click("allCounters");
    user.click("profileChosen");
    EVENTUALLY(table.model()->columnCount() == 4);
    user.choose("grouping", "Pass");
    QCOMPARE(user.rows("counters", 3), QStringList("12644"));
    user.click("exportCsv");
    user.chooseFile(folder.filePath("passes"));
    QFile csv(folder.filePath("passes.csv"));
    EVENTUALLY(csv.exists());
    csv.open(QIODevice::ReadOnly);
    QCOMPARE(csv.readLine(), "Draws,Name,GPUTime,SamplesPassed,GPUTimeMin,GPUTimeMax\n");
    QVERIFY(csv.readLine().contains(",12644,"));

    QVERIFY(!user.text("timing").contains("Experiments"));
    user.session.frame().experiment("SwitchOff?draw=5");
    EVENTUALLY(user.session.frame().profile().isOutdated());
    user.command("profile");
    EVENTUALLY(user.text("timing").contains("Experiments are changing this replay"));
    EVENTUALLY(user.rows("counters", 3) == QStringList("4452"));
}

void Scenarios::costlyCallsAndFoldedAdvice() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "misuses", "crowd");
    user.show("advice");
    EVENTUALLY(user.rows("advice").size() == 2);
    QVERIFY(user.rows("advice")[0].startsWith("Draw 43"));
    QVERIFY(user.rows("advice")[1].startsWith("Draw 3, and 29 more like it"));
    user.choose("adviceScope", "The whole frame, ungrouped");
    QCOMPARE(user.rows("advice").size(), 31);

    User other;
    launchAndCapture(other, "costly_calls", "glReadPixels");
    other.command("profile");
    EVENTUALLY(other.text("otherCalls").contains("glReadPixels("));
}

void Scenarios::findAndMendAPlantedBug() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "planted_bugs", "winding");
    const QRgb withoutSprite = user.colourAt({70, 40});
    user.pick({70, 40});
    for (const char* draw : {"Draw 5", "Draw 4"}) {
        EVENTUALLY(user.rows("history").value(0).startsWith(draw));
        user.clickRow("inputs", "as of draw");
    }
    EVENTUALLY(user.rows("history").value(1).startsWith("Draw 3  culled"));
    user.session.frame().select(5);
    user.show("advice");
    user.clickRow("advice", "culled");
    QCOMPARE(user.session.frame().selected(), 3);

    user.show("mesh");
    EVENTUALLY(user.rows("rows").size() == 6);
    user.choose("meshStage", "As they reach the screen");
    EVENTUALLY(user.rows("rows", 1).value(0) == "0.5, -0.5, -0.5, 1");
    user.settle();
    QWidget& mesh = user.find("meshCanvas");
    const auto isCovered = [&] {
        return mesh.grab().toImage().pixelColor(mesh.rect().center() + QPoint(20, 5)) !=
               mesh.palette().color(QPalette::Base);
    };
    EVENTUALLY(isCovered());
    QTest::mousePress(&mesh, Qt::LeftButton, {}, {10, 10});
    pointAt(mesh, {190, 10}, Qt::LeftButton); // a quarter turn, so that it is seen edge on
    QTest::mouseRelease(&mesh, Qt::LeftButton, {}, {190, 10});
    EVENTUALLY(!isCovered());

    user.show("pipeline");
    QCOMPARE(user.find("GS").accessibleDescription(), "not used");
    QVERIFY(user.find("VS").accessibleDescription().endsWith("changed"));
    user.show("uniforms");
    user.clickRow("uniforms", "-0.5, 0.5", 1);
    QTest::keyClick(&user.find("uniforms"), Qt::Key_Return);
    auto* dialog = user.window.findChild<QInputDialog*>();
    QVERIFY(dialog);
    dialog->setTextValue("0.5, 0.5");
    dialog->accept();
    EVENTUALLY(user.rows("changes").value(0).contains("scale = 0.5, 0.5"));
    user.session.frame().select(5);
    user.show("picture");
    user.settle();
    QVERIFY(user.colourAt({70, 40}) != withoutSprite);
    user.click("undo");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt({70, 40}) == withoutSprite);
}

void Scenarios::browseResourcesAndCalls() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "planted_bugs", "indices --mended");
    user.type("drawFilter", "drawelements");
    QCOMPARE(user.rows("draws").size(), 2); // in its pass
    user.clickRow("draws", "glDrawElements");
    user.show("pipeline");
    user.settle();
    user.clickRow("boundTextures", "texture:", 1);
    auto& texture = user.find<views::ImageCanvas>("canvas", "resources");
    QCOMPARE(texture.image().size(), QSize(2, 2));
    QCOMPARE(user.session.focus().uses().reads, std::vector{3U});
    user.clickRow("resources", "buffer:2");
    user.type("rowFormat", "index:ushort3\r");
    EVENTUALLY(user.rows("rows") == QStringList{"0, 1, 2", "2, 1, 3"});
    user.session.frame().select(5);
    user.click("earlierUse");
    QCOMPARE(user.session.frame().selected(), 3);

    user.show("trace");
    auto& calls = user.find<QTableView>("calls");
    EVENTUALLY(
        calls.currentIndex().siblingAtColumn(4).data().toString().startsWith("glDrawElements("));
    user.type("callSearch", "GLCLEAR(");
    EVENTUALLY(user.text("callsFound") == "1 found");
    user.clickRow("calls", "glClear(", 4);
    QCOMPARE(user.session.frame().selected(), 1);
}

void Scenarios::compareTwoCaptures() {
    const PrivateSettings settings;
    User user;
    // The background changes with each frame, so both captures must be of the same one.
    const auto captureVersion = [&](const QString& arguments) {
        user.type("program", User::program("versions"));
        user.type("arguments", arguments);
        user.find<QSpinBox>("captureFrame").setValue(3);
        user.click("launch");
        EVENTUALLY(user.text("badge") == "Exact replay" &&
                   !user.session.copies().newest().isEmpty());
    };
    captureVersion("");
    user.command("close");
    user.answer(QMessageBox::Discard);
    captureVersion("--uniform");
    user.show("compare");
    user.click("compareFile");
    user.chooseFile(User::built("CMakeCache.txt"));
    EVENTUALLY(user.text("notice", "compare").contains("CMakeCache.txt"));
    user.click("comparePrevious");
    EVENTUALLY(user.rows("differences").contains("PS tint"));
    const qsizetype row = user.rows("differences").indexOf("PS tint");
    QCOMPARE(user.rows("differences", 1)[row], "1, 0.25, 1, 1");
    QCOMPARE(user.rows("differences", 2)[row], "1, 1, 1, 1");
    auto& compared = user.find<views::ImageCanvas>("compared");
    const auto seen = [&] {
        return compared.grab().toImage().pixel(compared.placeOf({85.5, 87.5}).toPoint());
    };
    const QRgb inB = seen();
    user.find<QSlider>("wipe").setValue(1000);
    QVERIFY(qGreen(seen()) < qGreen(inB));
    user.click("markDifferences");
    QCOMPARE(compared.image().pixel(85, 87), qRgb(255, 0, 0));
    user.click("goToDifference");
    QCOMPARE(user.session.frame().selected(), 4);
}

void Scenarios::reduceAndExport() {
    const PrivateSettings settings;
    const QTemporaryDir folder;
    User user;
    launchAndCapture(user, "known_areas");
    user.openMenu(user.find("canvas", "picture"), user.placeOf(inLastQuad));
    user.command("reduce");
    user.chooseFile(folder.filePath("small.sfc"));
    EVENTUALLY(user.text("qt_msgbox_label").contains("1 draw and"));
    user.answer(QMessageBox::Close);

    User other;
    other.window.start({models::RecentEntry::Kind::File, folder.filePath("small.sfc")});
    EVENTUALLY(other.text("badge") == "Reduced" && other.colourAt(inLastQuad) == lastQuad);
    QVERIFY(other.colourAt(inFirstQuad) != firstQuad);
    other.command("export");
    other.chooseFile(folder.path());
    EVENTUALLY(other.text("message").contains("holds small.sfc"));
    QVERIFY(QDir(folder.path()).mkdir("out"));
    other.command("export");
    other.chooseFile(folder.filePath("out"));
    EVENTUALLY(other.text("qt_msgbox_label").startsWith("Wrote"));
    QCOMPARE(QProcess::execute("make", {"-s", "-C", folder.filePath("out")}), 0);
}

} // namespace stillframe::client
