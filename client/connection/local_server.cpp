#include "client/connection/local_server.h"

#include <QProcess>
#include <QProcessEnvironment>
#include <QRegularExpression>
#include <QTimer>
#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <utility>

namespace stillframe::client::connection {
namespace {

constexpr int programsGraceSeconds = 5; // in which to save its work
constexpr int graceMilliseconds = 1000 * (programsGraceSeconds + 5);
constexpr int keptMessages = 4;
constexpr int keptOutputBytes = 600;

} // namespace

LocalServer::~LocalServer() {
    stop();
    for (QProcess* process : findChildren<QProcess*>())
        process->waitForFinished(graceMilliseconds);
}

void LocalServer::launch(const Launch& launch) {
    QStringList arguments{"run",
                          "--port",
                          "0",
                          "--serve-output",
                          "--stay",
                          "--kill-after",
                          QString::number(programsGraceSeconds)};
    if (!launch.folder.isEmpty())
        arguments << "--cwd" << launch.folder;
    if (!launch.api.isEmpty())
        arguments << "--api" << launch.api;
    if (launch.callStacks)
        arguments << "--call-stacks";
    if (!launch.kernel.isEmpty())
        arguments << "--kernel" << launch.kernel << "--dispatch"
                  << QString::number(launch.dispatch);
    else if (launch.captureFrame > 0)
        arguments << "--capture-frame" << QString::number(launch.captureFrame);
    // The players get the variables too, and so load the driver that the program does.
    start(arguments << "--" << launch.command, launch.environment);
}

void LocalServer::open(const QString& file) {
    start({"open", "--port", "0", file.startsWith('-') ? "./" + file : file});
}

void LocalServer::stop() {
    QProcess* process = std::exchange(m_process, nullptr);
    if (!process)
        return;
    process->disconnect(this);
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    QTimer::singleShot(graceMilliseconds, process, &QProcess::kill);
    if (process->processId() > 0)
        ::kill(static_cast<pid_t>(process->processId()), SIGTERM);
}

void LocalServer::start(const QStringList& arguments, const QStringList& variables) {
    stop();
    m_listening = false;
    m_lastMessages.clear();
    m_process = new QProcess(this);
    m_lastOutput.clear();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("STILLFRAME_TOKEN");
    for (const QString& variable : variables)
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    m_process->setProcessEnvironment(environment);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &LocalServer::readOutput);
    m_process->setInputChannelMode(QProcess::ForwardedInputChannel);
    m_process->setReadChannel(QProcess::StandardError);
    // A client that is killed must not leave a server behind, holding a paused program.
    m_process->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    connect(m_process, &QProcess::readyRead, this, &LocalServer::readMessages);
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            end(tr("Cannot start %1: %2.").arg(m_executable, m_process->errorString()));
    });
    connect(m_process, &QProcess::finished, this, [this](int status, QProcess::ExitStatus how) {
        readMessages();
        if (how == QProcess::CrashExit)
            end(tr("The server was lost: a signal ended it."));
        else if (m_listening)
            end(tr("The program has ended, with status %1.").arg(status));
        else
            end(tr("Could not start."));
    });
    m_process->start(m_executable, arguments);
}

// A server ends with its program, so the program's last words cannot be asked of it.
void LocalServer::readOutput() {
    const QByteArray bytes = m_process->readAllStandardOutput();
    std::fwrite(bytes.constData(), 1, bytes.size(), stdout);
    std::fflush(stdout);
    m_lastOutput = (m_lastOutput + bytes).right(keptOutputBytes);
}

// The stream holds the server's messages and its line for each request.
void LocalServer::readMessages() {
    static const QRegularExpression portLine("Starting web server on port (\\d+)");
    static const QRegularExpression requestLine(R"(^(GET|HEAD|POST) /\S* \d{3}\b)");
    while (m_process && m_process->canReadLine()) {
        const QByteArray bytes = m_process->readLine();
        const QString line = QString::fromLocal8Bit(bytes).trimmed();
        if (const auto port = portLine.match(line); port.hasMatch() && !m_listening) {
            m_listening = true;
            emit listening(QUrl("http://127.0.0.1:" + port.captured(1)));
        } else if (!line.contains(requestLine)) {
            std::fwrite(bytes.constData(), 1, bytes.size(), stderr);
            m_lastMessages.append(line.left(400));
            if (m_lastMessages.size() > keptMessages)
                m_lastMessages.removeFirst();
        }
    }
}

void LocalServer::end(const QString& summary) {
    std::exchange(m_process, nullptr)->deleteLater();
    QStringList output = QString::fromLocal8Bit(m_lastOutput).split('\n', Qt::SkipEmptyParts);
    output = output.last(std::min<qsizetype>(output.size(), keptMessages));
    if (!output.empty())
        output.prepend(tr("The program's last output:"));
    emit ended((QStringList(summary) + m_lastMessages + output).join('\n'));
}

} // namespace stillframe::client::connection
