#include "client/views/window/main_window.h"

#include "client/models/files.h"
#include "client/views/widgets/icons.h"
#include "client/views/window/bars.h"
#include "client/views/window/start_page.h"
#include "client/views/window/workspace.h"

#include <QFileInfo>
#include <QKeySequence>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

namespace stillframe::client::views {

using models::RecentEntry;
using models::Session;

MainWindow::MainWindow(Session& session) : m_session(session) {
    setAcceptDrops(true);
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
        resize(screen()->availableSize().boundedTo({1600, 1000}));
    addFileMenu();
    m_programBar = newProgramBar(session, *menuBar()->addMenu(tr("&Program")), *m_save, *m_close);
    addToolBar(m_programBar);
    m_viewMenu = menuBar()->addMenu(tr("&View"));
    m_workspace = new Workspace(session, *m_viewMenu);
    QAction* dark = named("dark", m_viewMenu->addAction(tr("Dark colours"), this, &setDarkTheme));
    dark->setCheckable(true);
    dark->setChecked(isDarkTheme());

    addHelpMenu(*menuBar());

    m_startPage = new StartPage(
        session, [this](const RecentEntry& entry) { start(entry); }, *m_open);
    m_pages->addWidget(m_startPage);
    QWidget* scrubBar = newScrubBar(session);
    m_pages->addWidget(
        newColumn({m_workspace, newFilmStrip(session), scrubBar, newLiveBar(session)}, 0));
    connect(&session, &models::Session::commandsChanged, scrubBar,
            [scrubBar, &session] { scrubBar->setVisible(session.offers("FD/DrawCallList.xml")); });
    scrubBar->hide();
    setCentralWidget(newColumn({newMessageBar(session), m_pages}, 1));
    setStatusBar(newStatusBar(session));
    connect(&session, &Session::tokenWanted, this, &MainWindow::askForToken);
    connect(&session, &Session::launchWanted, m_startPage, &StartPage::chooseServer);
    connect(&session, &Session::changed, this, &MainWindow::refresh);
    refresh();
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_open = named("open", menu->addAction(tr("Open a capture…"), QKeySequence::Open, this, [this] {
        chooseFile(this, FileMode::Open, tr("Open a capture"),
                   tr("Captures (*.sfc);;All files (*)"), {}, [this](const QString& file) {
                       start({RecentEntry::Kind::File, file});
                   });
    }));
    m_save = named("save", menu->addAction(tr("Save capture…"), QKeySequence::Save, this,
                                           [this] { saveCapture([] {}); }));
    m_save->setIconText(m_save->text());
    m_save->setToolTip(tr("Save the frame as it was captured, without any changes (Ctrl+S)"));
    QAction* edits = named(
        "saveEdits", menu->addAction(tr("Save shader edits…"), this, [this] { saveEdits([] {}); }));
    connect(menu, &QMenu::aboutToShow, this,
            [this, edits] { edits->setEnabled(m_session.drafts().unsavedCount() > 0); });
    addReportDialogs(m_session, *this, *menu);
    menu->addSeparator();
    m_close = named("close", menu->addAction(tr("Close"), Qt::CTRL | Qt::Key_W, this, [this] {
        leaveCapture([this] { m_session.close(); });
    }));
    m_open->setIcon(iconOf(Symbol::Open));
    m_save->setIcon(iconOf(Symbol::Save));
    m_close->setIcon(iconOf(Symbol::Close));
    menu->addAction(tr("Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::refresh() {
    const bool active = m_session.state() != Session::State::Idle;
    const int chosen = m_session.chosenProcess();
    setWindowTitle(chosen < 0 ? "Stillframe"
                              : m_session.processes()[chosen].name + " - Stillframe");
    m_pages->setCurrentIndex(active ? 1 : 0);
    m_programBar->setVisible(active);
    m_save->setEnabled(m_session.copies().canSave());
    m_save->setVisible(m_session.copies().canSave() || m_session.offers("FC/Save.sfc"));
    m_close->setText(m_session.ownsProgram() || !active ? tr("Close") : tr("Disconnect"));
    m_close->setToolTip(m_session.ownsProgram()
                            ? tr("End the program, and go back to the start page (Ctrl+W)")
                            : tr("Leave the program as it is (Ctrl+W)"));
    m_close->setEnabled(active);
}

void MainWindow::start(const RecentEntry& entry) {
    if (entry.kind == RecentEntry::Kind::Program)
        m_startPage->fill(entry.launch);
    leaveCapture([this, entry] { m_session.start(entry); });
}

void MainWindow::askForToken(const QString& question, const RecentEntry& entry) {
    const auto offer = [this, entry](const QString& text) {
        if (m_session.offerToken(text.toUtf8()))
            m_session.start(entry);
    };
    // The question's only foreign part is a host, which can hold no markup.
    named("token", askForText(this, tr("Token"), question, {}, offer))
        ->setTextEchoMode(QLineEdit::Password);
}

void MainWindow::saveCapture(const Then& then) {
    QString name = "capture";
    if (const int chosen = m_session.chosenProcess(); chosen >= 0)
        name = m_session.processes()[chosen].name + " frame " +
               QString::number(m_session.processes()[chosen].capturedFrame);
    chooseFile(
        this, FileMode::Save, tr("Save the capture"), tr("Captures (*.sfc)"),
        models::fileNameFor(name) + ".sfc", [this, then](const QString& path) {
            const auto saved = [then, path] {
                models::remember({RecentEntry::Kind::File, path});
                then();
            };
            m_session.copies().save(path, saved, [this, then](const connection::Failure& failure) {
                emit m_session.failed({tr("The capture was not saved. %1").arg(failure.message),
                                       tr("Save elsewhere…"), [this, then] { saveCapture(then); }});
            });
        });
}

void MainWindow::saveEdits(const Then& then) {
    chooseFile(this, FileMode::Folder, tr("Save the edited shaders in"), {}, {},
               [this, then](const QString& folder) {
                   if (m_session.report(m_session.drafts().saveAll(folder)))
                       then();
               });
}

// Another's server keeps its capture when we leave.
bool MainWindow::wouldLoseCapture() const {
    return m_session.copies().isUnsaved() &&
           (m_session.ownsProgram() || m_session.root().isEmpty());
}

bool MainWindow::wouldLoseEarlierCaptures() const {
    return m_session.ownsProgram() && m_session.unsavedEarlierCaptures() > 0;
}

void MainWindow::leaveCapture(const Then& then) {
    const Then leaveEarlier = [this, then] {
        if (!wouldLoseEarlierCaptures())
            return then();
        const qsizetype count = m_session.unsavedEarlierCaptures();
        askToDiscard(tr("%1 not been saved. To save one, choose it in the list beside Step frame.")
                         .arg(count == 1 ? tr("An earlier capture has")
                                         : tr("%1 earlier captures have").arg(count)),
                     nullptr, then);
    };
    if (wouldLoseCapture())
        askToDiscard(tr("The capture has not been saved."), &MainWindow::saveCapture, leaveEarlier);
    else
        leaveEarlier();
}

void MainWindow::askToDiscard(const QString& question, void (MainWindow::*save)(const Then&),
                              const Then& then) {
    QMessageBox::StandardButtons buttons = QMessageBox::Discard | QMessageBox::Cancel;
    buttons.setFlag(QMessageBox::Save, save != nullptr);
    const QString title = save ? tr("Save first?") : tr("Discard earlier captures?");
    auto* box = new QMessageBox(QMessageBox::Question, title, question, buttons, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->button(QMessageBox::Discard)->setText(tr("&Discard"));
    connect(box, &QDialog::finished, this, [=, this](int answer) {
        if (answer == QMessageBox::Save)
            (this->*save)(then);
        else if (answer == QMessageBox::Discard)
            then();
    });
    box->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const int edits = m_session.drafts().unsavedCount();
    if (m_mayQuit || (edits == 0 && !wouldLoseCapture() && !wouldLoseEarlierCaptures())) {
        QSettings().setValue("geometry", saveGeometry());
        m_workspace->saveLayout();
        return;
    }
    event->ignore();
    const Then quit = [this] {
        leaveCapture([this] {
            m_mayQuit = true;
            QTimer::singleShot(0, this, &QWidget::close); // once the dialog has gone
        });
    };
    if (edits > 0)
        askToDiscard(
            tr("Your edits of %1 have not been saved.").arg(models::counted(edits, tr("shader"))),
            &MainWindow::saveEdits, quit);
    else
        quit();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

// A program is only put in the form: it may need arguments, and a drop may be a slip.
void MainWindow::dropEvent(QDropEvent* event) {
    const QUrl url = event->mimeData()->urls().value(0);
    const QFileInfo file(url.toLocalFile());
    event->acceptProposedAction();
    if (!url.isLocalFile()) {
        start({RecentEntry::Kind::Server, url.toString()});
    } else if (file.isFile() && file.isExecutable() && file.suffix().toLower() != "sfc") {
        leaveCapture([this, file] {
            m_session.close();
            m_startPage->fill({{file.filePath()}, file.path()});
        });
    } else {
        start({RecentEntry::Kind::File, file.filePath()});
    }
}

} // namespace stillframe::client::views
