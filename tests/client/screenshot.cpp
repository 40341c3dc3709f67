// client_screenshot FILE.png PROGRAM ARGS: captures and profiles a frame, follows a pixel, and
// saves a picture of the window.
#include "client/views/widgets/theme.h"
#include "tests/client/user.h"

#include <QApplication>
#include <QScreen>
#include <QTest>
#include <cstdio>
#include <stdexcept>
#include <utility>

namespace {

using namespace stillframe::client;

// Thumbnails come in the background, so only the window itself can tell when it is complete.
QImage pictureAtRest(User& user) {
    QImage picture;
    for (QImage before; picture.isNull() || picture != before;) {
        user.settle();
        QTest::qWait(3000);
        before = std::exchange(picture, user.window.grab().toImage());
    }
    return picture;
}

QImage takePicture(const QStringList& command) {
    const PrivateSettings settings;
    views::applySavedTheme();
    User user;
    user.window.resize(user.window.screen()->size());
    user.window.start(
        {models::RecentEntry::Kind::Program, {}, {.command = command, .captureFrame = 20}});
    EVENTUALLY(user.text("badge") == "Exact replay");
    user.command("profile");
    user.settle();
    user.show("pipeline");
    const QSize size = user.find<views::ImageCanvas>("canvas", "picture").image().size();
    user.pick({size.width() / 2, size.height() * 3 / 10});
    user.clickRow("history", "Last to change");
    user.window.raise();
    return pictureAtRest(user);
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (!takePicture(arguments.mid(2)).save(arguments.value(1)))
        throw std::runtime_error("The picture cannot be written.");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
