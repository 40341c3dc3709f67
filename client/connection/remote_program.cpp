#include "client/connection/remote_program.h"

#include "client/connection/replies.h"

#include <QEventLoop>
#include <QNetworkReply>

namespace stillframe::client::connection {
namespace {

constexpr int closingMilliseconds = 3000;
constexpr qsizetype keptLines = 4;

RemoteProgram::State readState(const QByteArray& xml, qint64 pid) {
    for (const RemoteProgram::State& program : readReply<std::vector<RemoteProgram::State>>(xml)) {
        if (program.pid == pid)
            return program;
    }
    return {.running = false,
            .ending = QObject::tr("is no longer known to the server").toStdString()};
}

} // namespace

void RemoteProgram::launch(const Launch& launch, const std::function<void()>& done,
                           const RequestLane::Failed& failed) {
    QString path = withArguments("/inject", {{"app", launch.command.value(0)},
                                             {"args", joinWords(launch.command.mid(1))},
                                             {"env", joinWords(launch.environment)},
                                             {"cwd", launch.folder}});
    if (!launch.api.isEmpty())
        path = withArgument(path, "api", launch.api);
    if (launch.callStacks)
        path = withArgument(path, "CallStacks", 1);
    if (!launch.kernel.isEmpty())
        path = withArguments(path, {{"kernel", launch.kernel}, {"dispatch", launch.dispatch}});
    else if (launch.captureFrame > 0)
        path = withArgument(path, "frame", launch.captureFrame);
    m_lane.get(
        {path}, readReply<protocol::StartedProgram>,
        [this, done](protocol::StartedProgram program) {
            m_pid = program.pid;
            done();
        },
        failed);
}

void RemoteProgram::refresh(const std::function<void()>& done, const RequestLane::Failed& failed) {
    m_lane.get(
        {.path = "/Launched.xml", .patience = usualPatience},
        [pid = m_pid](const QByteArray& xml) { return readState(xml, pid); },
        [this, done](State state) {
            m_state = std::move(state);
            done();
        },
        failed);
}

void RemoteProgram::explain(const std::function<void(const QString&)>& done) {
    const QString summary = QObject::tr("The program %1.").arg(toQt(m_state.ending));
    m_lane.get(
        {.path = outputRoute(), .patience = usualPatience},
        [](const QByteArray& text) {
            return QString::fromUtf8(text).split('\n', Qt::SkipEmptyParts);
        },
        [=](QStringList lines) {
            lines = lines.last(std::min(lines.size(), keptLines));
            if (!lines.empty())
                lines.prepend(QObject::tr("The program's last output:"));
            done((QStringList(summary) + lines).join('\n'));
        },
        [=](const Failure&) { done(summary); });
}

void RemoteProgram::close() {
    if (launched()) {
        m_closing = m_lane.link().send(
            {.path = "/Close=" + QString::number(m_pid), .patience = usualPatience});
        connect(m_closing, &QNetworkReply::finished, m_closing, &QObject::deleteLater);
    }
    forget();
}

void RemoteProgram::closeAndWait() {
    close();
    if (!m_closing || m_closing->isFinished())
        return;
    QEventLoop waiting;
    connect(m_closing, &QNetworkReply::finished, &waiting, &QEventLoop::quit);
    QTimer::singleShot(closingMilliseconds, &waiting, &QEventLoop::quit);
    waiting.exec(QEventLoop::ExcludeUserInputEvents);
}

void RemoteProgram::forget() {
    m_lane.cancel();
    m_pid = 0;
    m_state = {};
}

} // namespace stillframe::client::connection
