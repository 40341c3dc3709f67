// stillframe-client [URL | FILE.sfc | -- PROGRAM ARGS]
#include "client/models/session.h"
#include "client/views/main_window.h"

#include <QApplication>
#include <QFileInfo>
#include <cstdio>

namespace {

constexpr const char* usage = R"(Usage: stillframe-client [URL | FILE.sfc | -- PROGRAM ARGS]

  URL              connects to a running server, such as localhost:8080
  FILE.sfc         opens a saved capture
  -- PROGRAM ARGS  launches a program
)";

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

int main(int argc, char** argv) {
    using namespace stillframe::client;
    QStringList arguments;
    for (int i = 1; i < argc; ++i)
        arguments << QString::fromLocal8Bit(argv[i]);
    const QString first = arguments.value(0);
    const bool launches = first == "--" && arguments.size() > 1;
    if (first == "--help" || first == "-h") {
        std::fputs(usage, stdout);
        return 0;
    }
    if (!launches && (first.startsWith('-') || arguments.size() > 1)) {
        std::fputs(usage, stderr);
        return 2;
    }
    if (!hasDisplay()) {
        std::fputs("Error: there is no display for the window. Set DISPLAY, or use the stillframe "
                   "command with curl.\n",
                   stderr);
        return 1;
    }

    int qtArgumentCount = 1; // Qt would take options such as -geometry from the program's command
    const QApplication application(qtArgumentCount, argv);
    QApplication::setApplicationName("Stillframe");
    models::Session session(QApplication::applicationDirPath() + "/stillframe");
    views::MainWindow window(session);
    if (launches)
        session.launch(arguments.mid(1));
    else if (!first.contains("://") && (first.endsWith(".sfc") || QFileInfo(first).isFile()))
        session.open(first);
    else if (!first.isEmpty())
        session.connectTo(first);
    window.show();
    return QApplication::exec();
}
