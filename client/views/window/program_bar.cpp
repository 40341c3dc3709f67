#include "client/views/widgets/controls.h"
#include "client/views/widgets/icons.h"
#include "client/views/window/bars.h"

#include <QKeySequence>
#include <QLayout>
#include <QMenu>
#include <QToolBar>

namespace stillframe::client::views {
namespace {

using models::Session;

QString speedText(double speed) {
    return QLocale().toString(speed) + "×";
}

class ProgramBar : public QToolBar {
public:
    ProgramBar(Session& session, QMenu& menu, QAction& save, QAction& close)
        : m_session(session), m_menu(menu.menuAction()) {
        const auto add = [&](const char* name, const QString& text, const QKeySequence& keys,
                             Symbol symbol, const QString& tip, const std::function<void()>& act) {
            QAction* action =
                named(name, menu.addAction(iconOf(symbol), text, keys, this, [act] { act(); }));
            action->setAutoRepeat(false); // each press waits its turn
            action->setToolTip(tip + " (" + keys.toString(QKeySequence::NativeText) + ')');
            return action;
        };
        const auto togglePause = [&session] {
            session.state() == Session::State::Paused ? session.resume() : session.pause();
        };
        m_pause = add("pause", tr("Pause"), Qt::Key_F5, Symbol::Pause,
                      tr("Stop the program's clocks, or let it run on"),
                      [=, &session] { session.enqueue(togglePause); });
        m_capture = add("capture", tr("Capture"), Qt::Key_F12, Symbol::Capture,
                        tr("Record the next frame and hold the program"),
                        [&session] { session.enqueue([&session] { session.capture(); }); });
        m_step = add("step", tr("Step frame"), Qt::Key_F10, Symbol::StepFrame,
                     tr("Let one frame's time pass, and capture that frame"),
                     [&session] { session.enqueue([&session] { session.stepFrame(); }); });
        m_profile = add("profile", tr("Profile"), Qt::CTRL | Qt::Key_R, Symbol::Profile,
                        tr("Measure every draw"), [&session] { session.frame().profile().run(); });
        for (const double speed : {0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0})
            m_speed->addItem(speedText(speed), speed);
        m_speed->setToolTip(tr("How fast time passes for the program"));
        m_processes->setMaximumWidth(45 * fontMetrics().averageCharWidth());

        setObjectName("programBar");
        setMovable(false);
        toggleViewAction()->setVisible(false);
        layout()->setSpacing(6);
        m_processesPlace = addWidget(labelled(tr("Process"), m_processes));
        m_speedPlace = addWidget(labelled(tr("Speed"), m_speed));
        addActions({m_pause, m_capture, m_step});
        m_captures->setToolTip(tr("Earlier captures stay open, with their experiments"));
        m_capturesPlace = addWidget(m_captures);
        addSeparator();
        addActions({m_profile, &save, &close});
        setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        setIconSize({16, 16});
        addWidget(elidedLabel("gap"));
        addWidget(newFidelityBadge(session));

        connect(m_processes, &QComboBox::activated, &session, &Session::chooseProcess);
        connect(m_speed, &QComboBox::activated, this,
                [this] { m_session.setSpeed(m_speed->currentData().toDouble()); });
        connect(m_captures, &QComboBox::activated, this,
                [this] { m_session.selectCapture(m_captures->currentData().toInt()); });
        connect(&session.captures(), &models::CaptureList::changed, this,
                &ProgramBar::listCaptures);
        listCaptures();
        connect(&session, &Session::processesChanged, this, &ProgramBar::listProcesses);
        connect(&session, &Session::commandsChanged, this, &ProgramBar::refresh);
        connect(&session, &Session::changed, this, &ProgramBar::refresh);
        connect(&session.frame().profile(), &models::Profile::changed, this, &ProgramBar::refresh);
        refresh();
    }

private:
    void listProcesses() {
        m_processes->clear();
        for (const connection::Process& process : m_session.processes()) {
            m_processes->addItem(QString("%1 (%2, %3)")
                                     .arg(process.name, QString::number(process.pid), process.api));
            m_processes->setItemData(m_processes->count() - 1,
                                     models::plainToolTip(process.commandLine), Qt::ToolTipRole);
        }
        refresh();
    }

    void listCaptures() {
        m_captures->clear();
        for (const protocol::ListedCapture& capture : m_session.captures().all()) {
            m_captures->addItem(
                (m_session.offers("FD/Kernel.xml") ? tr("Dispatch %1") : tr("Frame %1"))
                    .arg(capture.frame),
                capture.id);
            if (qint64(capture.frame) == m_session.shownFrame())
                m_captures->setCurrentIndex(m_captures->count() - 1);
        }
        m_capturesPlace->setVisible(m_captures->count() > 1);
    }

    void refresh() {
        const bool ready = m_session.acceptsCommands();
        m_processes->setCurrentIndex(m_session.chosenProcess());
        if (m_speed->findText(speedText(m_session.speed())) < 0) // a script may set any
            m_speed->addItem(speedText(m_session.speed()), m_session.speed());
        m_speed->setCurrentText(speedText(m_session.speed()));
        m_speed->setEnabled(ready);
        const bool paused = m_session.state() == Session::State::Paused;
        m_pause->setText(paused ? tr("Resume") : tr("Pause"));
        m_pause->setIcon(iconOf(paused ? Symbol::Resume : Symbol::Pause));
        for (QAction* action : {m_pause, m_capture, m_step})
            action->setEnabled(paused || m_session.state() == Session::State::Running);
        m_profile->setEnabled(m_session.frame().isOpen() && !m_session.frame().profile().busy());

        // What has to wait is grey. What this process can never do is not shown.
        m_processesPlace->setVisible(m_processes->count() > 0);
        m_speedPlace->setVisible(m_session.offers("TC/Speed"));
        m_pause->setVisible(m_session.offers("TC/Speed") ||
                            (paused && m_session.offers("FC/Release")));
        m_capture->setVisible(m_session.offers("FC/Capture"));
        m_step->setVisible(m_session.offers("StepFrame"));
        m_profile->setVisible(m_session.offers("FP/CounterInfo.xml"));
        m_menu->setVisible(std::ranges::any_of(std::array{m_pause, m_capture, m_step, m_profile},
                                               &QAction::isVisible));
    }

    models::Session& m_session;
    QComboBox* m_processes = newChoice("processes", {});
    QComboBox* m_speed = newChoice("speed", {});
    QComboBox* m_captures = newChoice("captures", {});
    QAction* m_menu; // its title in the menu bar
    QAction* m_processesPlace = nullptr;
    QAction* m_speedPlace = nullptr;
    QAction* m_capturesPlace = nullptr;
    QAction* m_pause = nullptr;
    QAction* m_capture = nullptr;
    QAction* m_step = nullptr;
    QAction* m_profile = nullptr;
};

} // namespace

QToolBar* newProgramBar(Session& session, QMenu& menu, QAction& save, QAction& close) {
    return new ProgramBar(session, menu, save, close);
}

} // namespace stillframe::client::views
