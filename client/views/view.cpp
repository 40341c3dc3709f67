#include "client/views/view.h"

#include <QEvent>
#include <utility>

namespace stillframe::client::views {

using models::CapturedFrame;
using models::Session;

View::View(Session& session, Follows follows)
    : session(session), frame(session.frame()), m_follows(follows) {
    newLane();
    layOutColumn(this, {m_controls, m_pane}, 1)->setContentsMargins(4, 2, 4, 4);
    m_controls->hide();

    connect(&frame, &CapturedFrame::captureChanged, this, [this] {
        if (m_follows != Follows::Process) {
            for (connection::RequestLane* lane : m_lanes)
                lane->reset();
            showNotice({});
        }
        forget();
        invalidate();
    });
    connect(&session, &Session::changed, this, [this] {
        if (m_follows != Follows::Process)
            needsCapture();
    });
    if (follows == Follows::Process)
        connect(&session, &Session::commandsChanged, this, &View::invalidate);
    else
        connect(&frame, &CapturedFrame::replayChanged, this, &View::invalidate);
    if (follows == Follows::Draw)
        connect(&frame, &CapturedFrame::selectionChanged, this, &View::invalidate);
}

void View::setInSight(bool inSight) {
    m_inSight = inSight;
    catchUp();
}

void View::invalidate() {
    m_stale = true;
    catchUp();
}

void View::raiseAtAlarm(protocol::Alarm alarm) {
    const auto raise = [this, alarm] {
        if (frame.isOpen() && !frame.frames().empty() &&
            frame.frames()[frame.framePosition()].alarm == alarm)
            emit raiseRequested();
    };
    connect(&frame, &CapturedFrame::captureChanged, this, raise, Qt::QueuedConnection);
}

void View::followState() {
    connect(&session, &Session::changed, this, [this] {
        if (std::exchange(m_state, session.state()) != session.state())
            invalidate();
    });
}

void View::catchUp() {
    if (!m_inSight || !std::exchange(m_stale, false))
        return;
    m_controls->setEnabled(m_follows == Follows::Process || frame.isOpen());
    if (m_follows == Follows::Process || !needsCapture())
        refresh();
}

// Colours that mark things are chosen as the content is made.
void View::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && m_pane->showsContent() &&
        m_follows == Follows::Draw)
        invalidate();
}

bool View::needsCapture() {
    using State = Session::State;
    if (frame.isOpen())
        return false;
    const State state = session.state();
    if (frame.isLoading())
        showNotice({tr("Listing the draws…")});
    else if (state == State::Lost)
        showNotice({tr("The server does not answer.")});
    else if (state == State::Ended)
        showNotice({tr("No capture is open, and no program is running.")});
    else if (!session.acceptsCommands())
        showNotice({session.progress().activity.section(':', 0, 0) + "…"});
    else if (session.plannedFrame() > 0)
        showNotice({tr("Waiting for frame %1.").arg(session.plannedFrame())});
    else
        showNotice(capturePrompt());
    return true;
}

models::Problem View::capturePrompt() const {
    return {tr("Press Capture (F12) to fill this view.")};
}

void View::addControls(const QList<QWidget*>& controls) {
    m_controls->add(controls);
    m_controls->show();
}

void View::showContent(const QString& subject) {
    m_subject = subject;
    m_pane->showContent();
    emit captionChanged();
}

void View::showNotice(const models::Problem& notice) {
    m_subject.clear();
    m_pane->showNotice(notice);
    emit captionChanged();
}

connection::RequestLane::Failed View::showFailure() {
    return [this](const connection::Failure& failure) {
        showNotice({});
        m_pane->showFailure(failure, [this] { invalidate(); });
    };
}

QString View::caption() const {
    const bool waits = std::ranges::any_of(
        m_lanes, [](const auto* lane) { return !lane->progress().activity.isEmpty(); });
    return waits && !m_subject.isEmpty() ? tr("%1 (updating…)").arg(m_subject) : m_subject;
}

QString View::curl() const {
    QStringList lines;
    for (const connection::RequestLane* lane : m_lanes) {
        if (!lane->newest().path.isEmpty())
            lines << session.link().curl(lane->newest());
    }
    return lines.join('\n');
}

// `draw=` leaves the server's break point alone, which a script may be using.
QString View::atDraw(const QString& route) const {
    return connection::withArgument(session.root() + route, "draw", frame.selected());
}

connection::RequestLane& View::newLane() {
    auto* lane = m_lanes.emplace_back(new connection::RequestLane(session.link(), this));
    connect(lane, &connection::RequestLane::busyChanged, this, &View::captionChanged);
    return *lane;
}

} // namespace stillframe::client::views
