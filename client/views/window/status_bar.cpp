#include "client/views/widgets/controls.h"
#include "client/views/window/bars.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QStatusBar>

namespace stillframe::client::views {
namespace {

using models::Session;

class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Session& session) : m_session(session) {
        m_bar->setFixedSize(140, fontMetrics().height());
        m_bar->setTextVisible(false);
        QPushButton* cancel =
            newButton("cancel", tr("Cancel"), tr("Stop waiting"), [&session] { session.cancel(); });
        layOutRow(m_progress, {m_activity, m_bar, cancel})->setContentsMargins({});
        m_state->setContentsMargins(4, 0, 0, 0);
        m_state->setMinimumHeight(m_progress->sizeHint().height()); // nothing jumps when it shows
        addWidget(m_state, 1);
        addPermanentWidget(m_progress);
        // Most replies come at once, and their progress would only flicker.
        m_delay.setSingleShot(true);
        m_delay.setInterval(200);
        connect(&m_delay, &QTimer::timeout, m_progress, &QWidget::show);
        connect(&session, &Session::changed, this, &StatusBar::refresh);
        connect(&session.link(), &connection::ServerLink::progressChanged, this,
                &StatusBar::refresh);
        refresh();
    }

private:
    void refresh() {
        const connection::Progress progress = m_session.progress();
        m_state->setText(stateInWords() + copyInWords());
        m_activity->setText(progress.activity.left(100) + "…");
        m_bar->setMaximum(progress.total > 0 ? 1000 : 0);
        m_bar->setValue(
            progress.total > 0 ? int(1000.0 * double(progress.done) / double(progress.total)) : 0);
        if (progress.activity.isEmpty()) {
            m_delay.stop();
            m_progress->hide();
        } else if (!m_delay.isActive() && m_progress->isHidden()) {
            m_delay.start();
        }
    }

    // Over a slow network, the copy that is kept on this machine takes a while to arrive.
    QString copyInWords() const {
        const connection::Progress& copy = m_session.copies().progress();
        return copy.done < copy.total
                   ? tr(" Copying it to this computer: %1%.").arg(100 * copy.done / copy.total)
                   : QString();
    }

    QString stateInWords() const {
        using enum Session::State;
        const QString server = m_session.link().address().authority();
        const int chosen = m_session.chosenProcess();
        const connection::Process process =
            chosen < 0 ? connection::Process() : m_session.processes()[chosen];
        QString capture;
        if (process.capturedFrame != 0)
            capture = (m_session.copies().isUnsaved() ? tr(" %1 %2 is open, and not saved.")
                                                      : tr(" %1 %2 is open."))
                          .arg(m_session.offers("FD/Kernel.xml") ? tr("Dispatch") : tr("Frame"))
                          .arg(process.capturedFrame);
        switch (m_session.state()) {
        case Idle:
            return tr("Not connected");
        case Connecting:
            return tr("Connecting");
        case Waiting:
            return tr("Waiting for a program to start drawing, on %1").arg(server);
        case Running:
            return tr("Running, on %1.").arg(server) + capture;
        case Paused:
            return tr("Paused, on %1.").arg(server) + capture;
        case Ended:
            return (process.file ? tr("A saved capture, on %1.")
                                 : tr("The program has ended, on %1."))
                       .arg(server) +
                   capture;
        case Lost:
            return tr("Trying to reach %1 again").arg(server);
        }
        return {};
    }

    Session& m_session;
    QTimer m_delay;
    QLabel* m_state = elidedLabel("programState");
    QLabel* m_activity = plainLabel("activity");
    QProgressBar* m_bar = new QProgressBar;
    QWidget* m_progress = new QWidget;
};

} // namespace

QStatusBar* newStatusBar(Session& session) {
    return new StatusBar(session);
}

} // namespace stillframe::client::views
