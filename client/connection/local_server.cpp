#include "client/connection/local_server.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTimer>
#include <csignal>
#include <cstdio>
#include <sys/prctl.h>

namespace stillframe::client::connection {
namespace {

constexpr int graceMilliseconds = 5000;
constexpr int keptMessages = 4;

} // namespace

LocalServer::~LocalServer() {
    stop();
    for (QProcess* process : findChildren<QProcess*>())
        process->waitForFinished(graceMilliseconds);
}

void LocalServer::launch(const QStringList& command) {
    start(QStringList{"run", "--port", "0", "--"} + command);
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
        ::kill(static_cast<pid_t>(process->processId()), SIGINT);
}

void LocalServer::start(const QStringList& arguments) {
    stop();
    m_listening = false;
    m_lastMessages.clear();
    m_process = new QProcess(this);
    m_process->setProcessChannelMode(QProcess::ForwardedOutputChannel);
    m_process->setInputChannelMode(QProcess::ForwardedInputChannel);
    m_process->setReadChannel(QProcess::StandardError);
    // A client that is killed must not leave a server behind, holding a paused program.
    m_process->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGINT); });
    connect(m_process, &QProcess::readyRead, this, &LocalServer::readMessages);
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            end(tr("Cannot start %1: %2.").arg(m_executable, m_process->errorString()));
    });
    connect(m_process, &QProcess::finished, this, [this](int status, QProcess::ExitStatus how) {
        readMessages();
        if (how == QProcess::CrashExit)
            end(tr("The server was ended by a signal."));
        else if (m_listening)
            end(tr("The program has ended, with status %1.").arg(status));
        else
            end(tr("Could not start."));
    });
    m_process->start(m_executable, arguments);
}

// The stream holds the server's messages, its line for each request, and the program's own errors.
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
    emit ended((QStringList(summary) + m_lastMessages).join('\n'));
}

} // namespace stillframe::client::connection
