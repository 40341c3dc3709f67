// The part of Session that finds a server and its processes, and notices when they go.
#include "client/models/session.h"

#include <QFileInfo>
#include <utility>

namespace stillframe::client::models {
namespace {

using connection::Failure;
using connection::Process;

constexpr int pollMilliseconds = 1000;
constexpr int eagerPollMilliseconds = 200; // while the user has nothing to look at

QString rootOf(const Process& process) {
    return '/' + QString::number(process.pid) + '/' + QUrl::toPercentEncoding(process.api) + '/';
}

} // namespace

Session::Session(const QString& serverExecutable)
    : m_serverExecutable(serverExecutable), m_localServer(serverExecutable) {
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &Session::poll);
    connect(&m_localServer, &connection::LocalServer::listening, this, &Session::begin);
    connect(&m_localServer, &connection::LocalServer::ended, this, &Session::endWith);
    connect(&m_commands, &connection::RequestLane::busyChanged, this, &Session::changed);
    connect(this, &Session::changed, this, &Session::runQueued, Qt::QueuedConnection);
    connect(&m_copies, &CaptureCopies::changed, this, &Session::changed);
    connect(&m_frame, &CapturedFrame::changed, this, &Session::changed);
    connect(&m_frame, &CapturedFrame::failed, this, [this](const Problem& problem) {
        if (m_state != State::Lost)
            emit failed(problem);
    });
    connect(&m_frame, &CapturedFrame::captureChanged, this, [this] {
        m_focus.pick({});
        m_focus.markUses({});
        m_focus.setFindings({});
    });
}

Session::~Session() {
    blockSignals(true);
    m_pollTimer.stop();
    m_polling.cancel();
    m_commands.cancel();
    m_remote.closeAndWait();
}

void Session::open(const QString& file) {
    const QString path = QFileInfo(file).absoluteFilePath();
    if (path == m_copies.newest())
        leave();
    else
        close();
    m_origin = {RecentEntry::Kind::File, path};
    setState(State::Connecting);
    m_localServer.open(path);
}

void Session::launch(const connection::Launch& launch) {
    if (const QString fault = connection::faultOf(launch); !fault.isEmpty())
        return emit failed({fault});
    const std::optional<QUrl> server =
        launch.server.isEmpty() ? std::nullopt : readAddress(launch.server);
    if (!launch.server.isEmpty() && !server)
        return;
    close();
    m_origin = {RecentEntry::Kind::Program, {}, launch};
    m_framesToCapture = launch.framesInCapture;
    if (server)
        return begin(*server);
    setState(State::Connecting);
    m_localServer.launch(launch);
}

void Session::start(const RecentEntry& entry) {
    if (entry.kind == RecentEntry::Kind::Program)
        launch(entry.launch);
    else if (entry.kind == RecentEntry::Kind::Server)
        connectTo(entry.place);
    else
        open(entry.place);
}

void Session::close() {
    leave();
    m_copies.discard();
}

void Session::leave() {
    m_pollTimer.stop();
    m_polling.cancel();
    m_asking.cancel();
    forgetProcess();
    m_captures.clear();
    m_localServer.stop();
    m_remote.close();
    m_processes.clear();
    emit processesChanged();
    emit recovered();
    setState(State::Idle);
}

void Session::endWith(const QString& reason) {
    const bool hadCapture = m_shownFrame != 0 || m_state == State::Lost;
    leave();
    emit failed(withRemedy(reason, hadCapture));
}

void Session::begin(const QUrl& address) {
    m_link.setAddress(address);
    m_link.setToken(m_acceptedTokens.value(address));
    setState(State::Connecting);
    poll();
}

void Session::poll() {
    const auto lose = [this](const Failure& failure) { loseServer(failure); };
    const auto readProcesses = [this, lose] {
        m_polling.get(
            {.path = "/Process.xml", .patience = connection::usualPatience},
            connection::readProcesses,
            [this](std::vector<Process> processes) { takeProcesses(std::move(processes)); }, lose);
    };
    if (m_remote.launched())
        m_remote.refresh(readProcesses, lose);
    else
        readProcesses();
}

void Session::takeProcesses(std::vector<Process> processes) {
    const bool wasLost = m_state == State::Lost;
    if (wasLost)
        regainServer();
    else if (m_state != State::Connecting && m_identity != m_link.identity())
        forgetProcess();
    m_identity = m_link.identity();
    if (m_state == State::Connecting && !ownsProgram()) {
        greetServer();
        if (m_origin.kind == RecentEntry::Kind::Program)
            return;
        if (processes.empty())
            offerToLaunch();
    }
    if (m_remote.launched()) {
        const connection::RemoteProgram::State& ours = m_remote.state();
        std::erase_if(processes, [&](const Process& one) {
            return std::ranges::count(ours.hooked, one.pid) == 0;
        });
        if (processes.empty() && !ours.running)
            return m_remote.explain([this](const QString& reason) { endWith(reason); });
    }
    if (processes != m_processes) {
        if (m_processes.empty() && !m_copies.isCopy(m_origin.place))
            remember(m_origin);
        if (m_processes.empty() && m_origin.kind == RecentEntry::Kind::Server)
            emit recovered(); // from the offer to launch one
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
    if (wasLost && m_state != State::Lost && !m_commands.busy())
        readBack();
    m_pollTimer.start(m_state == State::Waiting ? eagerPollMilliseconds : pollMilliseconds);
}

// The program's own key, or a script, can take a capture too.
void Session::followProcess() {
    if (chosenProcess() < 0 || m_commands.busy())
        return;
    const Process process = m_processes[chosenProcess()];
    if (const qint64 shown = std::exchange(m_shownFrame, process.capturedFrame);
        shown == m_shownFrame) {
        m_frame.readChanges();
    } else {
        m_captures.leave(m_root, shown, m_copies.isUnsaved());
        m_frame.load(m_root, [this](const QString& route) { return offers(route); });
        if (m_origin.kind == RecentEntry::Kind::File)
            m_copies.adopt(m_origin.place);
        else
            m_copies.fetch(m_root, m_captures.enter(m_root, m_shownFrame) && !process.file);
        if (offers("FC/Captures.xml"))
            m_captures.refresh(m_root);
    }
    const bool wasLive = m_state == State::Running || m_state == State::Paused;
    setState(!process.live                    ? State::Ended
             : process.held || m_clockStopped ? State::Paused
                                              : State::Running);
    if (wasLive && !process.live && process.capturedFrame != 0)
        emit failed(
            {tr("%1 has ended. Its capture is still open, and can be saved.").arg(process.name)});
}

void Session::loseServer(const Failure& failure) {
    if (m_state == State::Connecting && !ownsProgram())
        return failToConnect(failure);
    const bool isNews = m_state != State::Lost;
    const bool hadCapture = m_shownFrame != 0;
    // Another server on that port would hold other captures.
    if (ownsServer() || m_identity.isEmpty())
        forgetProcess();
    setState(State::Lost);
    if (failure.status == 401) {
        m_remote.forget();
        const Problem problem =
            withRemedy(tr("The server has been started again, with a new token."), hadCapture);
        // Connecting again would leave the copy behind.
        if (hadCapture && !m_copies.newest().isEmpty())
            return emit failed(problem);
        return emit failed(
            {problem.message, tr("Connect again"), [this] { start(RecentEntry(m_origin)); }});
    }
    m_pollTimer.start(pollMilliseconds);
    if (isNews)
        emit failed(withRemedy(failure.message + ' ' + tr("It is being tried again."), hadCapture));
}

void Session::regainServer() {
    emit recovered();
    if (m_identity != m_link.identity() || m_routes.empty())
        return forgetProcess();
    m_commands.cancel();
    if (m_shownFrame != 0) {
        m_frame.askAgain();
        m_copies.fetchAgain();
    }
}

QString Session::outputRoute() const {
    return m_remote.launched() ? m_remote.outputRoute() : "/output.txt";
}

Problem Session::withRemedy(const QString& reason, bool hadCapture) {
    const QString edits =
        m_drafts.unsavedCount() == 0 ? "" : '\n' + tr("Your shader edits are kept.");
    if (const QString copy = m_copies.newest(); hadCapture && !copy.isEmpty())
        return {reason + '\n' + tr("The capture is safe on this computer.") + edits,
                tr("Reopen the capture"), [this, copy] { open(copy); }};
    const QString loss =
        m_copyWasCutShort ? '\n' + tr("The capture is lost: it had not been fetched yet.") : "";
    if (m_origin.kind != RecentEntry::Kind::Program)
        return {reason + loss + edits};
    return {reason + loss + edits, tr("Launch again"),
            [this, origin = m_origin] { start(origin); }};
}

void Session::forgetProcess() {
    m_copyWasCutShort = (m_shownFrame != 0 && m_copies.newest().isEmpty()) ||
                        (m_state == State::Lost && m_copyWasCutShort);
    m_captures.leave(m_root, m_shownFrame, m_copies.isUnsaved());
    m_root.clear();
    m_queued.clear();
    m_commands.cancel();
    m_copies.giveUp();
    if (std::exchange(m_shownFrame, 0) != 0)
        m_frame.clear();
    takeCommands({});
    m_speed = 1;
    m_clockStopped = false;
}

void Session::chooseProcess(int index) {
    if (index < 0 || index >= std::ssize(m_processes) || index == chosenProcess())
        return;
    forgetProcess();
    m_root = rootOf(m_processes[index]);
    // Not every API has clocks to control, so that layer comes last. The command tree then tells
    // which were pushed.
    const int kept = m_origin.launch.lookBack;
    m_commands.send(
        {m_root + "PushLayer=FC&PushLayer=FD&PushLayer=FP&PushLayer=LOG&PushLayer=TC" +
             (kept > 0 ? "&FC?Last=" + QString::number(kept) : ""),
         tr("Attaching")},
        [this] { readBack(); }, [this](const Failure&) { readBack(); });
    setState(m_processes[index].live ? State::Running : State::Ended);
}

int Session::chosenProcess() const {
    const auto found = std::ranges::find(m_processes, m_root, rootOf);
    return found == m_processes.end() ? -1 : static_cast<int>(found - m_processes.begin());
}

// Asks what state the program is in, as a command may have half worked, and a script may have
// paused or slowed it.
void Session::readBack() {
    if (m_root.isEmpty())
        return;
    const auto tell = [this](const Failure& failure) {
        if (failure.status == 200)
            emit failed({failure.message});
    };
    const auto readProcesses = [this] {
        m_polling.cancel(); // its reply is older than the command
        m_pollTimer.start(pollMilliseconds);
        m_commands.get(
            {"/Process.xml"}, connection::readProcesses,
            [this](std::vector<Process> processes) { takeProcesses(std::move(processes)); },
            connection::ignoreFailure);
    };
    const auto takeSpeed = [=, this](double speed) {
        m_clockStopped = speed == 0;
        m_speed = m_clockStopped ? m_speed : speed;
        readProcesses();
    };
    const auto takeTree = [=, this](protocol::CommandTree tree) {
        takeCommands(std::move(tree));
        if (!offers("TC/Speed"))
            return readProcesses();
        m_commands.get({m_root + "TC/Settings.xml"}, connection::readSpeed, takeSpeed, tell);
    };
    m_commands.get({m_root + "CommandTree.xml?details=1"},
                   connection::readReply<protocol::CommandTree>, takeTree, tell);
}

void Session::setState(State state) {
    m_state = state;
    emit changed();
}

} // namespace stillframe::client::models
