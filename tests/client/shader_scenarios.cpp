#include "tests/client/scenarios.h"

#include <QApplication>
#include <QComboBox>
#include <QTest>
#include <QToolTip>
#include <QTreeWidget>
#include <Qsci/qsciscintilla.h>

namespace stillframe::client {
namespace {

QString valueOf(User& user, const QString& variable) {
    return user.rows("stepsVariables", 1).value(user.rows("stepsVariables").indexOf(variable));
}

QString place(User& user) {
    return user.find<QComboBox>("stepsStack").currentText();
}

QString hover(QsciScintilla& source, const QString& word) {
    const long at = source.text().indexOf(word) + 1;
    const QPoint point(int(source.SendScintilla(QsciScintilla::SCI_POINTXFROMPOSITION, 0, at)),
                       int(source.SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0, at)) + 4);
    QHelpEvent event(QEvent::ToolTip, point, source.viewport()->mapToGlobal(point));
    QApplication::sendEvent(source.viewport(), &event);
    return QToolTip::text();
}

} // namespace

void Scenarios::stepThroughAShader() {
    const PrivateSettings settings;
    User user;
    launchAndCapture(user, "shader_script", connection::shellWord(QFINDTESTDATA("stepping.txt")));
    user.pick({10, 20});
    user.click("debugPixel");
    EVENTUALLY(place(user) == "main, line 12");
    QVERIFY(user.text("stepsState").contains("equal the real draw's"));
    QCOMPARE(user.find<QComboBox>("runFragment").currentText(), "Primitive 2: passed");
    QCOMPARE(valueOf(user, "gain"), "2");

    // Anywhere else, this key would step the program by a frame.
    QTest::keyClick(&user.find("history"), Qt::Key_F10);
    QCOMPARE(valueOf(user, "column"), "10");
    auto& source = user.find<QsciScintilla>("stepsSource");
    QVERIFY(hover(source, "column);").contains("float column = 10"));
    source.setCursorPosition(7, 0);
    user.click("toggleBreak");
    user.click("continue");
    QCOMPARE(place(user), "twice, line 8");
    QCOMPARE(valueOf(user, "result"), "20");
    user.choose("stepsStack", "main, line 15");
    QCOMPARE(valueOf(user, "sum"), "0");
    user.click("stepOut");
    QCOMPARE(valueOf(user, "sum"), "20");
    user.click("stepBack");
    QCOMPARE(place(user), "twice, line 8");

    auto& variables = user.find<QTreeWidget>("stepsVariables");
    emit variables.itemDoubleClicked(variables.findItems("result", Qt::MatchRecursive).at(0), 0);
    EVENTUALLY(user.text("picturedSummary") == "float in 4096 pixels, from 0 to 126.");
    user.click("findNaN");
    EVENTUALLY(place(user) == "main, line 17");
    QVERIFY(user.text("runNumbers").startsWith("40, "));
    user.type("runNumbers", "100 100\r");
    EVENTUALLY(user.text("notice", "steps").contains("does not cover pixel 100,100"));

    user.show("mesh");
    user.clickRow("rows", "1", 1);
    user.click("debugVertex");
    EVENTUALLY(place(user) == "main, line 5");
    user.find<QTabWidget>("stepsInspector").setCurrentIndex(0);
    user.click("continue");
    QCOMPARE(valueOf(user, "uv"), "1, 0");
}

} // namespace stillframe::client
