#include "tests/client/scenarios.h"

#include "client/views/view_list.h"

#include <QApplication>
#include <QClipboard>
#include <QCoreApplication>
#include <QFile>
#include <QMimeData>
#include <QProcess>
#include <QTest>
#include <Qsci/qsciscintilla.h>
#include <csignal>
#include <stdexcept>

namespace stillframe::client {
namespace {

using State = models::Session::State;

qint64 capturedFrame(const User& user) {
    return user.session.chosenProcess() < 0
               ? 0
               : user.session.processes()[user.session.chosenProcess()].capturedFrame;
}

QByteArray fileText(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

// A number below 1 would stand for many processes.
void killOne(qint64 pid) {
    if (pid < 2 || ::kill(static_cast<pid_t>(pid), SIGKILL) != 0)
        throw std::runtime_error("There is no such process to kill.");
}

QList<qint64> childrenOf(qint64 pid) {
    QList<qint64> children;
    for (const QString& process : QDir("/proc").entryList({"[1-9]*"}, QDir::Dirs)) {
        if (fileText("/proc/" + process + "/status")
                .contains("\nPPid:\t" + QByteArray::number(pid) + '\n'))
            children << process.toLongLong();
    }
    return children;
}

} // namespace

void launchAndCapture(User& user, const QString& program, const QString& arguments) {
    user.type("program", User::program(program));
    user.type("arguments", arguments);
    user.click("launch");
    user.command("capture");
    EVENTUALLY(user.text("badge").startsWith("Exact"));
    user.settle();
}

void Scenarios::launchPauseCaptureAndStep() {
    const PrivateSettings settings;
    const QTemporaryDir folder(QDir::temp().filePath("a folder XXXXXX"));
    User user;
    user.type("program", "sh");
    user.type("arguments", "-c 'echo \"$GREETING in $PWD\" >&2; exec \"$0\"' " +
                               connection::shellWord(User::program("known_areas")));
    user.type("folder", folder.path());
    user.type("environment", "GREETING=\"<b>hello</b> there\"");
    user.click("launch");
    user.choose("speed", "0.5×");
    user.show("log");
    EVENTUALLY(user.text("output").contains("<b>hello</b> there in " +
                                            QDir(folder.path()).canonicalPath()));
    EVENTUALLY(user.text("serverLog").contains("Starting web server"));
    user.show("trace");
    user.click("traceLive");
    QCOMPARE(user.session.state(), State::Running);
    EVENTUALLY(user.rows("calls", 4).filter("glDrawArrays").size() == 5);

    user.command("pause");
    EVENTUALLY(user.text("programState").startsWith("Paused"));
    user.command("capture");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt(inLastQuad) == lastQuad);
    const qint64 first = capturedFrame(user);
    user.command("step");
    EVENTUALLY(capturedFrame(user) != first && user.text("badge") == "Exact replay");
    QCOMPARE(capturedFrame(user), first + 1);
    for (const qint64 frame : {first, first + 1}) {
        user.choose("captures", QString("Frame %1").arg(frame));
        EVENTUALLY(user.session.shownFrame() == frame && user.text("badge") == "Exact replay");
        QCOMPARE(capturedFrame(user), frame);
    }
    user.command("pause");
    EVENTUALLY(user.session.state() == State::Running);
    QCOMPARE(user.session.speed(), 0.5);
    user.click("previous");
    EVENTUALLY(user.colourAt(inFirstQuad) == firstQuad && user.colourAt(inLastQuad) != lastQuad);
}

void Scenarios::saveAndReopen() {
    const PrivateSettings settings;
    const QTemporaryDir folder;
    const QString file = folder.filePath("my frame.sfc");
    User user;
    launchAndCapture(user, "known_areas");
    const qint64 frame = capturedFrame(user);
    user.command("close");
    user.answer(QMessageBox::Cancel);
    QVERIFY(user.session.frame().isOpen());
    user.command("close");
    user.answer(QMessageBox::Save);
    user.chooseFile(file);
    EVENTUALLY(user.session.state() == State::Idle);

    user.clickRow("recent", "my frame.sfc");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt(inLastQuad) == lastQuad);
    QCOMPARE(capturedFrame(user), frame);
    user.command("close");
    QCOMPARE(user.session.state(), State::Idle);

    const auto drop = [&](const QString& path) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&user.window, &enter);
        QApplication::sendEvent(&user.window, &release);
    };
    drop(User::program("markers"));
    QVERIFY(user.text("program").contains("markers"));
    drop(User::built("CMakeCache.txt"));
    EVENTUALLY(user.text("message").contains("CMakeCache.txt"));
    drop(file);
    EVENTUALLY(user.colourAt(inLastQuad) == lastQuad);
}

void Scenarios::loseTheServer() {
    const PrivateSettings settings;
    const QTemporaryDir folder;
    User user;
    launchAndCapture(user, "known_areas");
    user.show("shader");
    user.find<QsciScintilla>("source").append("// my edit");
    EVENTUALLY(!user.session.copies().newest().isEmpty());
    const qint64 program = user.session.processes().front().pid;
    killOne(childrenOf(QCoreApplication::applicationPid()).value(0));
    killOne(program);
    EVENTUALLY(user.session.state() == State::Idle);
    QVERIFY(user.text("message").contains("server was lost"));
    QVERIFY(user.text("message").contains("shader edits are kept"));

    user.click("remedy");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt(inLastQuad) == lastQuad);
    user.show("shader");
    QVERIFY(user.find<QsciScintilla>("source").text().endsWith("// my edit"));
    QVERIFY(!user.window.close());
    user.answer(QMessageBox::Save);
    user.chooseFile(folder.path());
    user.answer(QMessageBox::Discard); // the capture
    EVENTUALLY(user.window.isHidden());
    QVERIFY(fileText(QDir(folder.path()).entryInfoList(QDir::Files).value(0).filePath())
                .endsWith("// my edit"));
}

void Scenarios::outliveThePlayerAndTheProgram() {
    const PrivateSettings settings;
    User user;
    user.type("program", "sh -c 'echo last words; exit 3'");
    user.click("launch");
    EVENTUALLY(user.text("message").contains("status 3") &&
               user.text("message").contains("last words"));

    launchAndCapture(user, "known_areas");
    const QList<qint64> programAndPlayer =
        childrenOf(childrenOf(QCoreApplication::applicationPid()).value(0));
    QCOMPARE(programAndPlayer.size(), 2);
    for (const qint64 pid : programAndPlayer)
        killOne(pid);
    EVENTUALLY(user.text("message").contains("has ended. Its capture is still open"));
    QVERIFY(!user.can("capture") && user.can("save"));
    user.click("previous");
    EVENTUALLY(user.colourAt(inFirstQuad) == firstQuad && user.colourAt(inLastQuad) != lastQuad);
}

void Scenarios::runCommandsAndCopyThemAsCurl() {
    const PrivateSettings settings;
    const QTemporaryDir folder;
    User user;
    launchAndCapture(user, "planted_bugs", "winding");
    user.show("commands");
    user.type("commandFilter", "breakpoint");
    user.clickRow("commands", "BreakPoint");
    user.type("commandValue", " 99");
    user.click("runCommand");
    EVENTUALLY(user.text("commandStatus") == "Error 400");
    user.type("commandValue", " 2");
    user.click("runCommand");
    EVENTUALLY(user.text("reply") == "OK");
    user.click("readSetting");
    EVENTUALLY(user.text("reply") == "2");
    user.type("commandFilter", "FD/GetFrameBuffer");
    user.clickRow("commands", "GetFrameBufferImage.png");
    user.type("argument:width", "32");
    user.click("runCommand");
    QCOMPARE(user.find<views::ImageCanvas>("replyPicture").image().width(), 32);

    user.session.frame().select(3);
    user.session.focus().pick({{{64, 64}, 3}});
    emit user.session.focus().shaderRunWanted({connection::ShaderRun::Kind::Vertex, "0"});
    for (const views::ViewEntry& view : views::viewList()) {
        if (!user.can(view.name + QString("Action")))
            continue;
        user.show(view.name);
        user.settle();
        QApplication::clipboard()->clear();
        user.command(view.name + QString("Curl"));
        const QString copied = QApplication::clipboard()->text();
        QVERIFY2(copied.startsWith("curl "), view.name);
        QProcess shell;
        shell.setWorkingDirectory(folder.path());
        shell.start("sh", {"-ec", "curl() { command curl -fsS --noproxy '*' \"$@\"; }; "
                                  "stillframe() { test -s \"$2\"; }; " +
                                      copied});
        EVENTUALLY(shell.state() == QProcess::NotRunning);
        QVERIFY2(shell.exitCode() == 0, qPrintable(copied + shell.readAllStandardError()));
    }
}

} // namespace stillframe::client

QTEST_MAIN(stillframe::client::Scenarios)
