#include "client/models/session.h"

namespace stillframe::client::models {
namespace {

using connection::Failure;
using connection::Process;

constexpr int pollMilliseconds = 1000;
constexpr int eagerPollMilliseconds = 200; // while the user has nothing to look at

QString rootOf(const Process& process) {
    const QByteArray api = QByteArray::fromStdString(process.api).toPercentEncoding();
    return QString("/%1/%2/").arg(QString::number(process.pid), QString::fromLatin1(api));
}

} // namespace

Session::Session(const QString& serverExecutable) : m_localServer(serverExecutable) {
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &Session::poll);
    connect(&m_localServer, &connection::LocalServer::listening, this, &Session::begin);
    connect(&m_localServer, &connection::LocalServer::ended, this, [this](const QString& reason) {
        close();
        emit failed(reason);
    });
    connect(&m_commands, &connection::RequestLane::busyChanged, this, &Session::changed);
    connect(&m_frame, &CapturedFrame::changed, this, &Session::changed);
    connect(&m_frame, &CapturedFrame::failed, this, &Session::failed);
}

void Session::connectTo(const QString& address) {
    close();
    const QString text = address.trimmed();
    QUrl url(text.contains("://") ? text : "http://" + text);
    if (!url.isValid() || url.host().isEmpty() || url.scheme() != "http") {
        emit failed(
            tr("%1 is not a server's address. Give one such as localhost:8080.").arg(address));
        return;
    }
    url.setPort(url.port(8080));
    begin(url);
}

void Session::open(const QString& file) {
    close();
    setState(State::Connecting);
    m_localServer.open(file);
}

void Session::launch(const QStringList& command) {
    close();
    setState(State::Connecting);
    m_localServer.launch(command);
}

void Session::close() {
    m_pollTimer.stop();
    m_polling.cancel();
    forgetProcess();
    m_localServer.stop();
    m_processes.clear();
    emit processesChanged();
    emit recovered();
    setState(State::Idle);
}

void Session::begin(const QUrl& address) {
    m_link.setAddress(address);
    setState(State::Connecting);
    poll();
}

void Session::poll() {
    m_polling.get(
        "/Process.xml", connection::readProcesses,
        [this](std::vector<Process> processes) { takeProcesses(std::move(processes)); },
        [this](const Failure& failure) { loseServer(failure.message); });
}

void Session::takeProcesses(std::vector<Process> processes) {
    if (m_state == State::Lost)
        emit recovered();
    if (processes != m_processes) {
        m_processes = std::move(processes);
        emit processesChanged();
    }
    // A program may start a short-lived one first, as a check, so an ended process with no
    // capture gives way to a live one.
    const int chosen = chosenProcess();
    const auto live = std::ranges::find_if(m_processes, &Process::attached);
    const bool ended = chosen >= 0 && !m_processes[chosen].attached;
    const bool spent = chosen < 0 || (ended && !m_frame.isOpen() && activity().isEmpty());
    if (spent && live != m_processes.end()) {
        chooseProcess(static_cast<int>(live - m_processes.begin()));
    } else if (m_processes.empty()) {
        forgetProcess();
        setState(State::Waiting);
    } else if (chosen < 0) {
        chooseProcess(0);
    } else if (ended) {
        setState(State::Ended);
    }
    m_pollTimer.start(m_state == State::Waiting ? eagerPollMilliseconds : pollMilliseconds);
}

void Session::loseServer(const QString& reason) {
    // A server of our own says best why it has gone, and is about to.
    const bool isNews = m_state != State::Lost && !ownsServer();
    if (m_state == State::Connecting && !ownsServer()) {
        close();
        emit failed(reason + ' ' + tr("Start one with: stillframe run -- PROGRAM"));
        return;
    }
    forgetProcess(); // another server on that port would hold other captures
    setState(State::Lost);
    m_pollTimer.start(pollMilliseconds);
    if (isNews)
        emit failed(reason);
}

void Session::forgetProcess() {
    m_commands.cancel();
    m_frame.clear();
    m_root.clear();
    m_speed = 1;
}

void Session::chooseProcess(int index) {
    if (index < 0 || index >= std::ssize(m_processes) || index == chosenProcess())
        return;
    forgetProcess();
    m_root = rootOf(m_processes[index]);
    setState(m_processes[index].attached ? State::Running : State::Ended);
    command(tr("Attaching"),
            {"PushLayer=TimeControl", "PushLayer=FrameCapture", "PushLayer=FrameDebugger",
             "PushLayer=FrameProfiler"},
            [this] { findCapture(); });
}

// Asking the debugger would take a capture if there were none.
void Session::findCapture() {
    m_commands.send(
        {m_root + "FC/Info.xml"},
        [this] {
            m_frame.load(m_root);
            readClock();
        },
        [this](const Failure&) { readClock(); });
}

// A script, or an earlier window, may have paused or slowed the program.
void Session::readClock() {
    if (m_state == State::Ended)
        return;
    const auto take = [this](connection::Clock clock) {
        if (clock.speed > 0)
            m_speed = clock.speed;
        if (m_state != State::Ended)
            setState(clock.speed == 0 || clock.heldByCapture ? State::Paused : State::Running);
    };
    m_commands.get(m_root + "TC/Settings.xml", connection::readClock, take, [](const Failure&) {
        // The program or the server has gone, which the next poll will say.
    });
}

void Session::pause() {
    if (acceptsCommands())
        command(tr("Pausing"), {"TC?Speed=0"}, [this] { readClock(); });
}

void Session::resume() {
    if (acceptsCommands())
        command(tr("Resuming"), {"FC?Release=1", "TC?Speed=" + QString::number(m_speed, 'f', 6)},
                [this] { readClock(); });
}

void Session::capture() {
    if (!acceptsCommands())
        return;
    command(tr("Capturing"), {"TC?Speed=0", "FC/Capture", "TC?PausedWithFrameCapture=True"},
            [this] {
                m_frame.load(m_root);
                readClock();
            });
}

void Session::cancel() {
    if (m_state == State::Connecting) {
        close();
        return;
    }
    m_frame.cancel();
    if (m_commands.busy()) {
        m_commands.cancel();
        readClock();
    }
}

void Session::command(const QString& activity, QStringList paths,
                      const std::function<void()>& done) {
    emit recovered();
    m_activity = activity;
    for (QString& path : paths)
        path.prepend(m_root);
    m_commands.send(paths, done, [this](const Failure& failure) {
        emit failed(failure.message);
        readClock(); // the commands before this one have had their effect
    });
}

QString Session::activity() const {
    if (m_state == State::Connecting)
        return tr("Connecting");
    return m_commands.busy() ? m_activity : m_frame.activity();
}

bool Session::acceptsCommands() const {
    return (m_state == State::Running || m_state == State::Paused) && !m_commands.busy();
}

int Session::chosenProcess() const {
    const auto found = std::ranges::find(m_processes, m_root, rootOf);
    return found == m_processes.end() ? -1 : static_cast<int>(found - m_processes.begin());
}

void Session::setState(State state) {
    m_state = state;
    emit changed();
}

} // namespace stillframe::client::models
