// The part of Session that steers the chosen process.
#include "client/models/session.h"

#include <utility>

namespace stillframe::client::models {
namespace {

void collectRoutes(const std::vector<protocol::ListedCommand>& commands, QSet<QString>& routes) {
    for (const protocol::ListedCommand& command : commands) {
        const QString route = toQt(command.url).mid(1).toLower();
        routes << route;
        for (const std::string& argument : command.arguments)
            routes << route + '?' + toQt(argument).toLower();
        collectRoutes(command.children, routes);
    }
}

QString speedCommand(double speed) {
    return "TC?Speed=" + QString::number(speed, 'f', 6);
}

} // namespace

void Session::enqueue(std::function<void()> command) {
    m_queued << std::move(command);
    runQueued();
}

void Session::runQueued() {
    if (m_state != State::Running && m_state != State::Paused)
        m_queued.clear();
    while (!m_queued.empty() && acceptsCommands())
        m_queued.takeFirst()();
}

void Session::pause() {
    if (acceptsCommands())
        command(tr("Pausing"), "TC?Speed=0");
}

void Session::resume() {
    if (acceptsCommands())
        command(tr("Resuming"),
                "FC?Release=1" + (offers("TC/Speed") ? '&' + speedCommand(m_speed) : ""));
}

void Session::setSpeed(double speed) {
    m_speed = speed;
    if (acceptsCommands() && !m_clockStopped)
        command(tr("Setting the speed"), speedCommand(speed));
    emit changed();
}

void Session::captureKernel(const QString& name, qint64 dispatch) {
    if (acceptsCommands() && dispatch == 0) {
        // Dispatches of different kernels can have the same number.
        m_captures.leave(m_root, std::exchange(m_shownFrame, 0), m_copies.isUnsaved());
        m_frame.clear();
        return command(tr("Waiting for the kernel"),
                       connection::withArgument("FC/Capture", "Kernel", name), true);
    }
    if (m_origin.kind != RecentEntry::Kind::Program)
        return emit failed({tr("That dispatch is past. Start the program again, with: stillframe "
                               "run --kernel %1 --dispatch %2")
                                .arg(name, QString::number(std::max<qint64>(dispatch, 1)))});
    connection::Launch again = m_origin.launch;
    again.kernel = name;
    again.dispatch = std::max<qint64>(dispatch, 1);
    launch(again);
}

void Session::capture() {
    if (acceptsCommands() && !offers("TC/Speed"))
        captureKernel({}, 0);
    else if (acceptsCommands() && m_framesToCapture > 1)
        command(tr("Capturing"),
                QString("FC/Capture?frames=%1&TC?Speed=0&TC?PausedWithFrameCapture=True")
                    .arg(m_framesToCapture),
                true);
    else if (acceptsCommands())
        command(tr("Capturing"), "TC?Speed=0&FC/Capture&TC?PausedWithFrameCapture=True", true);
}

void Session::saveLastFrames() {
    if (acceptsCommands())
        command(tr("Saving the last frames"), "FC/SaveLast");
}

void Session::stepFrame() {
    if (acceptsCommands())
        command(tr("Stepping"), "TC?Speed=0&StepFrame&TC?PausedWithFrameCapture=True", true);
}

void Session::selectCapture(int id) {
    if (!m_root.isEmpty() && !m_commands.busy())
        command(tr("Opening the capture"), "FC/Select=" + QString::number(id));
}

void Session::cancel() {
    if (m_state == State::Connecting)
        close();
    else
        m_link.interrupt();
}

void Session::command(const QString& activity, const QString& chain, bool reportsProgress) {
    emit recovered();
    m_commands.send(
        {m_root + chain, activity, reportsProgress}, [this] { readBack(); },
        [this](const connection::Failure& failure) {
            m_queued.clear();
            if (!failure.cancelled)
                emit failed({failure.message});
            readBack();
        });
}

void Session::takeCommands(protocol::CommandTree tree) {
    QSet<QString> routes;
    collectRoutes(tree.children, routes);
    if (routes == m_routes)
        return;
    m_routes = routes;
    m_commandTree = std::move(tree);
    emit commandsChanged();
}

bool Session::report(const QString& problem) {
    if (!problem.isEmpty())
        emit failed({problem});
    return problem.isEmpty();
}

bool Session::offers(const QString& route) const {
    return m_routes.contains(route.toLower());
}

connection::Progress Session::progress() const {
    return m_state == State::Connecting ? connection::Progress{tr("Connecting")}
                                        : m_link.progress();
}

bool Session::acceptsCommands() const {
    return (m_state == State::Running || m_state == State::Paused) && !m_commands.busy();
}

} // namespace stillframe::client::models
