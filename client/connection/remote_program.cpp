#include "client/connection/remote_program.h"

#include "client/connection/xml_reply.h"

#include <QEventLoop>
#include <QNetworkReply>

namespace stillframe::client::connection {
namespace {

constexpr int patienceMilliseconds = 20'000;
constexpr int closingMilliseconds = 3000;
constexpr qsizetype keptLines = 4;

RemoteProgram::State readState(const QByteArray& xml, qint64 pid) {
    const XmlReply reply(xml);
    for (const pugi::xml_node program : reply.root().children("Program")) {
        if (program.child("PID").text().as_llong() != pid)
            continue;
        RemoteProgram::State state{program.child("Running").text().as_bool(),
                                   program.child_value("Ending")};
        for (const pugi::xml_node hooked : program.children("Hooked"))
            state.hooked << hooked.text().as_llong();
        return state;
    }
    return {false, QObject::tr("is no longer known to the server")};
}

} // namespace

void RemoteProgram::launch(const Launch& launch, const std::function<void()>& done,
                           const RequestLane::Failed& failed) {
    QString path = withArgument("/inject", "app", launch.command.value(0));
    path = withArgument(path, "args", joinWords(launch.command.mid(1)));
    path = withArgument(path, "env", joinWords(launch.environment));
    path = withArgument(path, "cwd", launch.folder);
    if (!launch.kernel.isEmpty())
        path =
            withArgument(withArgument(path, "kernel", launch.kernel), "dispatch", launch.dispatch);
    else if (launch.captureFrame > 0)
        path = withArgument(path, "frame", launch.captureFrame);
    m_lane.get(
        {path},
        [](const QByteArray& xml) { return XmlReply(xml).required("PID").text().as_llong(); },
        [this, done](qint64 pid) {
            m_pid = pid;
            done();
        },
        failed);
}

void RemoteProgram::refresh(const std::function<void()>& done, const RequestLane::Failed& failed) {
    m_lane.get(
        {.path = "/Launched.xml", .patience = patienceMilliseconds},
        [pid = m_pid](const QByteArray& xml) { return readState(xml, pid); },
        [this, done](State state) {
            m_state = std::move(state);
            done();
        },
        failed);
}

void RemoteProgram::explain(const std::function<void(const QString&)>& done) {
    const QString summary = QObject::tr("The program %1.").arg(m_state.ending);
    m_lane.get(
        {.path = outputRoute(), .patience = patienceMilliseconds},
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
            {.path = "/Close=" + QString::number(m_pid), .patience = patienceMilliseconds});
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
