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

// For a failure that the next poll will meet too, and explain.
void ignore(const Failure& /*failure*/) {}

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
    const auto live = std::ranges::find_if(m_processes, &Process::live);
    if (m_processes.empty()) {
        forgetProcess();
        setState(State::Waiting);
    } else if (chosen < 0 || (!m_processes[chosen].live && !m_processes[chosen].capturedFrame)) {
        chooseProcess(live != m_processes.end() ? static_cast<int>(live - m_processes.begin())
                                                : std::max(chosen, 0));
    }
    followProcess();
    m_pollTimer.start(m_state == State::Waiting ? eagerPollMilliseconds : pollMilliseconds);
}

// The program's own key, or a script, can take a capture too.
void Session::followProcess() {
    if (chosenProcess() < 0 || m_commands.busy())
        return;
    const Process& process = m_processes[chosenProcess()];
    if (process.capturedFrame != std::exchange(m_shownFrame, process.capturedFrame))
        m_frame.load(m_root);
    if (!process.live)
        setState(State::Ended);
    else
        setState(process.held || m_clockStopped ? State::Paused : State::Running);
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
    m_shownFrame = 0;
    m_speed = 1;
    m_clockStopped = false;
}

void Session::chooseProcess(int index) {
    if (index < 0 || index >= std::ssize(m_processes) || index == chosenProcess())
        return;
    forgetProcess();
    m_root = rootOf(m_processes[index]);
    setState(m_processes[index].live ? State::Running : State::Ended);
    command(tr("Attaching"), {"PushLayer=TimeControl", "PushLayer=FrameCapture",
                              "PushLayer=FrameDebugger", "PushLayer=FrameProfiler"});
}

void Session::pause() {
    if (acceptsCommands())
        command(tr("Pausing"), {"TC?Speed=0"});
}

void Session::resume() {
    if (acceptsCommands())
        command(tr("Resuming"), {"FC?Release=1", "TC?Speed=" + QString::number(m_speed, 'f', 6)});
}

void Session::capture() {
    if (acceptsCommands())
        command(tr("Capturing"), {"TC?Speed=0", "FC/Capture", "TC?PausedWithFrameCapture=True"});
}

void Session::cancel() {
    if (m_state == State::Connecting) {
        close();
        return;
    }
    m_frame.cancel();
    if (m_commands.busy()) {
        m_commands.cancel();
        readBack();
    }
}

void Session::command(const QString& activity, QStringList paths) {
    emit recovered();
    m_activity = activity;
    for (QString& path : paths)
        path.prepend(m_root);
    m_commands.send(
        paths, [this] { readBack(); },
        [this](const Failure& failure) {
            emit failed(failure.message);
            readBack();
        });
}

// Asks what state the program is in, as a command may have half worked, and a script may have
// paused or slowed it.
void Session::readBack() {
    const auto takeSpeed = [this](double speed) {
        m_clockStopped = speed == 0;
        m_speed = m_clockStopped ? m_speed : speed;
        m_polling.cancel(); // its reply is older than the command
        m_pollTimer.start(pollMilliseconds);
        m_commands.get(
            "/Process.xml", connection::readProcesses,
            [this](std::vector<Process> processes) { takeProcesses(std::move(processes)); },
            ignore);
    };
    m_commands.get(m_root + "TC/Settings.xml", connection::readSpeed, takeSpeed, ignore);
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
