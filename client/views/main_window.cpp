#include "client/views/main_window.h"

#include "client/models/plain_text.h"
#include "client/models/session.h"
#include "client/views/frame_views.h"
#include "client/views/labels.h"
#include "client/views/start_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDockWidget>
#include <QMenuBar>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

namespace stillframe::client::views {

using models::Session;
using State = Session::State;

MainWindow::MainWindow(Session& session) : m_session(session) {
    setWindowTitle("Stillframe");
    resize(1280, 720);
    addCommands();
    addPages();
    addStatusBar();
    addDock(tr("Draws"), Qt::LeftDockWidgetArea, newDrawList(session.frame()));
    addDock(tr("Counters"), Qt::BottomDockWidgetArea, newCounterView(session.frame()));
    connect(&session, &Session::changed, this, &MainWindow::refresh);
    connect(&session, &Session::processesChanged, this, &MainWindow::listProcesses);
    refresh();
}

void MainWindow::addCommands() {
    QMenu* program = menuBar()->addMenu(tr("&Program"));
    m_viewMenu = menuBar()->addMenu(tr("&View"));
    m_pause = named("pause", program->addAction(tr("Pause"), Qt::Key_F5, this, [this] {
        m_session.state() == State::Paused ? m_session.resume() : m_session.pause();
    }));
    m_capture = named(
        "capture", program->addAction(tr("Capture"), Qt::Key_F12, &m_session, &Session::capture));
    m_capture->setToolTip(tr("Record the next frame and hold the program (F12)"));
    program->addSeparator();
    m_close = named(
        "close", program->addAction(tr("Close"), QKeySequence::Close, &m_session, &Session::close));
    program->addAction(tr("Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    m_processes = named("processes", new QComboBox);
    m_processes->setAccessibleName(tr("Process"));
    m_processes->setPlaceholderText(tr("No process"));
    m_processes->setMinimumContentsLength(28);
    connect(m_processes, &QComboBox::activated, &m_session, &Session::chooseProcess);

    m_toolBar = addToolBar(tr("Program"));
    m_toolBar->setMovable(false);
    m_toolBar->toggleViewAction()->setVisible(false);
    m_toolBar->layout()->setSpacing(6);
    m_toolBar->addWidget(m_processes);
    m_toolBar->addActions({m_pause, m_capture});
    m_toolBar->addSeparator();
    m_toolBar->addAction(m_close);
}

void MainWindow::addPages() {
    auto* frame = new QWidget;
    auto* frameLayout = new QVBoxLayout(frame);
    frameLayout->setContentsMargins({});
    frameLayout->addWidget(newFidelityView(m_session.frame()));
    frameLayout->addWidget(newPictureView(m_session.frame()), 1);
    m_pages = new QStackedWidget;
    m_pages->addWidget(newStartPage(m_session));
    m_pages->addWidget(frame);

    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(newMessageBar());
    layout->addWidget(m_pages, 1);
}

// Unlike a dialog, it leaves the window usable.
QWidget* MainWindow::newMessageBar() {
    auto* bar = named("messageBar", new QFrame);
    bar->setStyleSheet("#messageBar { background: #fde7e5; border: 1px solid #b3261e; }"
                       "#message { color: #5c1410; }");
    QLabel* message = wrappedLabel("message");
    auto* dismiss = new QPushButton(tr("Dismiss"));
    auto* layout = new QHBoxLayout(bar);
    layout->addWidget(message, 1);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    bar->hide();
    connect(dismiss, &QPushButton::clicked, bar, &QWidget::hide);
    connect(&m_session, &Session::recovered, bar, &QWidget::hide);
    connect(&m_session, &Session::failed, bar, [bar, message](const QString& text) {
        message->setText(text.left(2000));
        bar->show();
    });
    return bar;
}

void MainWindow::addStatusBar() {
    m_state = plainLabel("state");
    m_activity = plainLabel("activity");
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedWidth(120);
    auto* cancel = named("cancel", new QPushButton(tr("Cancel")));
    connect(cancel, &QPushButton::clicked, &m_session, &Session::cancel);
    m_progress = new QWidget;
    auto* layout = new QHBoxLayout(m_progress);
    layout->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, bar, cancel})
        layout->addWidget(widget);
    statusBar()->addWidget(m_state, 1);
    statusBar()->addPermanentWidget(m_progress);
    m_state->setMinimumHeight(m_progress->sizeHint().height()); // nothing jumps when it shows
}

void MainWindow::addDock(const QString& title, Qt::DockWidgetArea area, QWidget* view) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setWidget(view);
    addDockWidget(area, dock);
    m_viewMenu->addAction(dock->toggleViewAction());
    dock->hide();
    connect(m_pages, &QStackedWidget::currentChanged, dock, &QWidget::setVisible);
}

void MainWindow::listProcesses() {
    m_processes->clear();
    for (const connection::Process& process : m_session.processes()) {
        m_processes->addItem(QString("%1 (%2, %3)")
                                 .arg(QString::fromStdString(process.name),
                                      QString::number(process.pid),
                                      QString::fromStdString(process.api)));
        m_processes->setItemData(m_processes->count() - 1,
                                 models::plainToolTip(QString::fromStdString(process.commandLine)),
                                 Qt::ToolTipRole);
    }
    refresh();
}

void MainWindow::refresh() {
    const bool active = m_session.state() != State::Idle;
    m_pages->setCurrentIndex(active ? 1 : 0);
    m_toolBar->setVisible(active);
    m_viewMenu->setEnabled(active);
    m_processes->setCurrentIndex(m_session.chosenProcess());
    m_pause->setText(m_session.state() == State::Paused ? tr("Resume") : tr("Pause"));
    m_pause->setEnabled(m_session.acceptsCommands());
    m_capture->setEnabled(m_session.acceptsCommands());
    m_close->setText(m_session.ownsServer() ? tr("Close") : tr("Disconnect"));
    m_close->setEnabled(active);
    m_state->setText(stateInWords());
    m_activity->setText(m_session.activity() + "…");
    m_progress->setVisible(!m_session.activity().isEmpty());
}

QString MainWindow::stateInWords() const {
    const QString server = m_session.address().authority();
    switch (m_session.state()) {
    case State::Idle:
        return tr("Not connected");
    case State::Connecting:
        return tr("Connecting");
    case State::Waiting:
        return tr("Waiting for a program to start drawing, on %1").arg(server);
    case State::Running:
        return tr("Running, on %1").arg(server);
    case State::Paused:
        return tr("Paused, on %1").arg(server);
    case State::Ended:
        return tr("No running program, on %1").arg(server);
    case State::Lost:
        return tr("Trying to reach %1 again").arg(server);
    }
    return {};
}

} // namespace stillframe::client::views
