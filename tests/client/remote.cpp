// client_remote ADDRESS TOKEN FINGERPRINT SERVER_LOG: the main flow against a server on another
// machine, through tests/e2e/slow_link.py, which files in the working folder steer.
#include "tests/client/scenarios.h"

#include <QApplication>
#include <QFile>
#include <QInputDialog>
#include <cstdio>

namespace stillframe::client {
namespace {

using State = models::Session::State;

struct Far {
    QString address;
    QString token;
    QString fingerprint;
    QString logFile;

    qsizetype logged(const QByteArray& text) const {
        QFile file(logFile);
        return file.open(QIODevice::ReadOnly) ? file.readAll().count(text) : 0;
    }
};

void steer(const QString& name) {
    QFile(name).open(QIODevice::WriteOnly);
}

void giveToken(User& user, const QString& token) {
    auto& dialog = user.find<QInputDialog>("token");
    dialog.setTextValue(token);
    dialog.accept();
}

void getIn(User& user, const Far& far) {
    user.type("address", far.address);
    user.click("connect");
    EVENTUALLY(user.text("message").contains(far.fingerprint));
    user.click("remedy");
    giveToken(user, "not-the-token");
    giveToken(user, ' ' + far.token + '\n');
    EVENTUALLY(user.text("message").startsWith("No program runs"));
    user.click("remedy");
    EVENTUALLY(user.text("runOn") == far.address);
}

// The request arrives though no reply can pass, and the picture though no further request can.
void stepInOneRoundTrip(User& user, const Far& far) {
    for (const char* button : {"previous", "next", "previous"}) {
        user.click(button);
        user.settle();
    }
    EVENTUALLY(user.colourAt(inLastQuad) != lastQuad);
    const QByteArray picture = "GetFrameBufferImage.png?draw=6 ";
    const qsizetype before = far.logged(picture);
    steer("hold-replies");
    user.click("next");
    EVENTUALLY(far.logged(picture) > before);
    steer("hold-requests");
    QFile::remove("hold-replies");
    EVENTUALLY(user.colourAt(inLastQuad) == lastQuad);
    QFile::remove("hold-requests");
    user.settle();
}

void outlastAnOutage(User& user) {
    user.click("previous");
    user.settle();
    steer("down");
    EVENTUALLY(user.session.state() == State::Lost);
    user.click("next");
    QFile::remove("down");
    EVENTUALLY(user.session.state() == State::Paused && user.colourAt(inLastQuad) == lastQuad &&
               user.text("message").isEmpty());
}

void debugFromAfar(const Far& far) {
    const PrivateSettings settings;
    User user;
    getIn(user, far);
    user.type("program", "sh");
    user.type("arguments", "-c 'echo last words; exit 4'");
    user.click("launch");
    EVENTUALLY(user.text("message").contains("status 4") &&
               user.text("message").contains("last words"));

    user.type("program", User::program("known_areas"));
    user.type("arguments", "");
    user.click("launch");
    user.command("capture");
    EVENTUALLY(user.text("badge") == "Exact replay" && user.colourAt(inLastQuad) == lastQuad);
    stepInOneRoundTrip(user, far);
    outlastAnOutage(user);
    user.pick(inFirstQuad);
    EVENTUALLY(!user.rows("history").empty());
    user.command("close");
    user.answer(QMessageBox::Discard);

    steer("cut");
    user.type("program", User::program("big_textures"));
    user.type("arguments", "--megabytes 8");
    user.click("launch");
    user.command("capture");
    EVENTUALLY(!user.session.copies().newest().isEmpty() && !QFile::exists("cut"));
    user.command("save");
    user.chooseFile(QDir::current().filePath("saved.sfc"));
    EVENTUALLY(!user.session.copies().isUnsaved());
}

} // namespace
} // namespace stillframe::client

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments();
    stillframe::client::debugFromAfar(
        {words.value(1), words.value(2), words.value(3), words.value(4)});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
