// The command line of `stillframe-client`.
#include "base/token_text.h"
#include "client/views/widgets/theme.h"
#include "client/views/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QIcon>
#include <QImageReader>
#include <QSocketNotifier>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <span>
#include <stdexcept>
#include <unistd.h>

namespace {

using stillframe::client::models::RecentEntry;

constexpr const char* usage =
    R"(Usage: stillframe-client [URL | FILE.sfc | [URL] [OPTIONS] -- PROGRAM ARGS]

  URL                 connects to a running server, such as localhost:8080
  --token-file FILE   holds its token; so may the variable STILLFRAME_TOKEN
  FILE.sfc            opens a saved capture
  -- PROGRAM ARGS     launches a program, here or on that server, with these options:
  --cwd DIR           its working folder
  --env NAME=VALUE    a variable for it; may be repeated
  --api NAME          hooks only that API, where one runs on another
  --capture-frame N   captures that frame, counting from 1
  --version           prints the version
)";

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

QByteArray readToken(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw std::runtime_error(QString("Cannot read the token in %1: %2.")
                                     .arg(path, file.errorString())
                                     .toStdString());
    QByteArray text = file.read(2 * stillframe::base::longestToken);
    if (!stillframe::base::tokenIn(text.toStdString()))
        throw std::runtime_error(path.toStdString() + " holds no token. " +
                                 stillframe::base::tokenRule);
    return text;
}

// Empty if there is nothing to start. Throws what is wrong with the line.
std::optional<RecentEntry> readCommandLine(const QStringList& arguments, QByteArray& token) {
    const qsizetype dashes = arguments.indexOf("--");
    QCommandLineParser parser;
    parser.addOptions({{"cwd", "", "DIR"},
                       {"env", "", "NAME=VALUE"},
                       {"api", "", "NAME"},
                       {"capture-frame", "", "N"},
                       {"token-file", "", "FILE"}});
    if (!parser.parse(arguments.mid(0, dashes)))
        throw std::runtime_error(parser.errorText().toStdString());
    if (parser.isSet("token-file"))
        token = readToken(parser.value("token-file"));
    QStringList launchOptions = parser.optionNames();
    launchOptions.removeAll("token-file");
    const QStringList places = parser.positionalArguments();
    if (places.size() > 1 || (dashes < 0 && !launchOptions.empty()))
        throw std::runtime_error("Give one address, one file, or -- and a program.");
    if (dashes < 0 && places.empty())
        return std::nullopt;
    if (dashes < 0) {
        const bool isFile =
            !places[0].contains("://") &&
            (places[0].endsWith(".sfc", Qt::CaseInsensitive) || QFileInfo(places[0]).isFile());
        return RecentEntry{isFile ? RecentEntry::Kind::File : RecentEntry::Kind::Server, places[0]};
    }
    RecentEntry entry{RecentEntry::Kind::Program,
                      {},
                      {.command = arguments.mid(dashes + 1),
                       .folder = parser.value("cwd"),
                       .environment = parser.values("env"),
                       .captureFrame = parser.value("capture-frame").toInt(),
                       .server = places.value(0),
                       .api = parser.value("api")}};
    if (parser.isSet("capture-frame") && entry.launch.captureFrame < 1)
        throw std::runtime_error("--capture-frame takes a number from 1.");
    if (const QString fault = faultOf(entry.launch); !fault.isEmpty())
        throw std::runtime_error(fault.toStdString());
    return entry;
}

// So that the session ends what it has launched, on another machine too.
void quitOnSignals() {
    static std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    auto* notifier = new QSocketNotifier(ends[0], QSocketNotifier::Read, QApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, [] {
        if (char number = 0; read(ends[0], &number, 1) == 1)
            QApplication::exit(128 + number);
    });
    struct sigaction action {};
    action.sa_flags = int(SA_RESETHAND); // a second one ends a client that hangs
    action.sa_handler = [](int signal) {
        const char number = char(signal);
        [[maybe_unused]] const auto written = write(ends[1], &number, 1);
    };
    for (const int signal : {SIGHUP, SIGINT, SIGTERM})
        sigaction(signal, &action, nullptr);
}

} // namespace

int main(int argc, char** argv) {
    using namespace stillframe::client;
    QStringList arguments;
    for (const char* argument : std::span(argv, argc))
        arguments << QString::fromLocal8Bit(argument);
    if (arguments.value(1) == "--help" || arguments.value(1) == "-h") {
        std::fputs(usage, stdout);
        return 0;
    }
    if (arguments.value(1) == "--version") {
        std::puts("Stillframe " STILLFRAME_VERSION);
        return 0;
    }
    std::optional<RecentEntry> entry;
    QByteArray token = qgetenv("STILLFRAME_TOKEN");
    try {
        entry = readCommandLine(arguments, token);
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "Error: %s\n\n%s", error.what(), usage);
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
    QApplication::setOrganizationName("stillframe");
    QApplication::setApplicationName("client");
    QApplication::setDesktopFileName("stillframe-client");
    QApplication::setWindowIcon(QIcon::fromTheme("stillframe"));
    QImageReader::setAllocationLimit(1024); // megabytes: a texture of 16384 × 16384
    views::applySavedTheme();
    quitOnSignals();
    models::Session session(QApplication::applicationDirPath() + "/stillframe");
    views::MainWindow window(session);
    window.show();
    if (!token.isEmpty())
        session.offerToken(token);
    if (entry)
        window.start(*entry);
    return QApplication::exec();
}
