#include "client/views/window/start_page.h"

#include "client/views/widgets/controls.h"
#include "protocol/link/target_messages.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFormLayout>
#include <QGridLayout>
#include <QGroupBox>
#include <QLayout>

namespace stillframe::client::views {
namespace {

using models::RecentEntry;
using EntryKind = RecentEntry::Kind;

QLineEdit* newField(const char* name, const QString& placeholder) {
    auto* field = named(name, new QLineEdit);
    field->setPlaceholderText(placeholder);
    field->setAcceptDrops(false); // the window knows better what to do with a file
    return field;
}

// A path with spaces needs no quotes if it is the whole text.
std::optional<QStringList> pathOrWords(const QString& typed) {
    const QString text = typed.trimmed();
    return QFileInfo::exists(text) ? QStringList(text) : connection::splitWords(text);
}

QLayout* newRow(QWidget* field, QWidget* button) {
    return layOutRow(nullptr, {field, button}, 0);
}

} // namespace

StartPage::StartPage(models::Session& session, Start start, QAction& open)
    : m_session(session), m_start(std::move(start)),
      m_noRecent(wrappedLabel(
          "noRecent", tr("The programs, servers and files that you use will be listed here."))) {
    QLabel* title = plainLabel("title", tr("Hold one frame of a program still"));
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.9);
    title->setFont(large);
    auto* recent = new QGroupBox(tr("Recent"));
    m_noRecent->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(recent))->addWidget(newColumn({m_recent, m_noRecent}, 0));

    auto* grid = new QGridLayout(this);
    grid->setSpacing(16);
    grid->addWidget(title, 1, 1, 1, 2);
    grid->addWidget(newLaunchForm(), 2, 1);
    grid->addWidget(newOtherWays(open), 3, 1);
    grid->addWidget(recent, 2, 2, 2, 1);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(4, 3);
    const QList<int> shares{1, 5, 3, 1};
    for (int column = 0; column < shares.size(); ++column)
        grid->setColumnStretch(column, shares[column]);

    const auto startAgain = [this](const QModelIndex& row) {
        if (isVisible()) // a double click is also a click
            m_start(RecentEntry(m_entries[row.row()]));
    };
    connect(m_recent, &QListView::clicked, this, startAgain);
    connect(m_recent, &QListView::activated, this, startAgain);
    for (const RecentEntry& entry : models::recentEntries()) {
        if (entry.kind == EntryKind::Program && m_program->text().isEmpty())
            fill(entry.launch);
    }
}

QWidget* StartPage::newLaunchForm() {
    m_program = newField("program", tr("A path or a name, such as glxgears"));
    m_arguments = newField("arguments", tr("As in a shell"));
    m_folder = newField("folder", tr("The one that this window was started in"));
    m_environment = newField("environment", tr("NAME=value OTHER=\"two words\""));
    m_server = newField("runOn", tr("This machine"));
    m_server->setToolTip(tr("Or the address of a server that was started with --allow-launch"));
    connect(m_server, &QLineEdit::textChanged, m_folder,
            [this, here = m_folder->placeholderText()](const QString& server) {
                m_folder->setPlaceholderText(server.trimmed().isEmpty() ? here
                                                                        : tr("The server's own"));
            });
    m_api = newField("onlyApi", tr("The upper, where one runs on another"));
    m_frame = newCount("captureFrame", 1'000'000'000);
    m_frame->setSpecialValueText(tr("When I press Capture"));
    m_frame->setToolTip(tr("Or the number of a frame, for a program that soon ends"));
    m_callStacks = named("callStacks", new QCheckBox(tr("Call stacks")));
    m_callStacks->setToolTip(tr("Record where the program makes each draw, error and slow call"));
    m_frames = newCount("launchFrames", protocol::mostCapturedFrames);
    m_frames->setMinimum(1);
    m_lookBack = newCount("launchLookBack", protocol::mostCapturedFrames);
    m_lookBack->setSpecialValueText(tr("Off"));
    m_lookBack->setToolTip(
        tr("Keep so many of the last frames, to save them after you have seen a fault"));
    const auto browse = [this](const char* name, FileMode mode, QLineEdit* field) {
        return newRow(field, newButton(name, tr("Browse…"), {}, [=, this] {
                          chooseFile(this, mode, tr("Choose"), {}, {},
                                     [field](const QString& path) { field->setText(path); });
                      }));
    };
    QPushButton* button = newButton("launch", tr("&Launch"), {}, [this] { launch(); });
    button->setDefault(true);
    for (QLineEdit* field : {m_program, m_arguments, m_folder, m_environment, m_server, m_api})
        connect(field, &QLineEdit::returnPressed, button, &QPushButton::click);
    auto* box = new QGroupBox(tr("Launch a program"));
    auto* form = new QFormLayout(box);
    form->addRow(tr("Program"), browse("browseProgram", FileMode::Open, m_program));
    form->addRow(tr("Arguments"), m_arguments);
    form->addRow(tr("Folder"), browse("browseFolder", FileMode::Folder, m_folder));
    form->addRow(tr("Environment"), m_environment);
    form->addRow(tr("Run on"), m_server);
    form->addRow(tr("API"), m_api);
    form->addRow(tr("Record"),
                 layOutRow(nullptr,
                           {m_callStacks, labelled(tr("Frames in a capture"), m_frames),
                            labelled(tr("Look back"), m_lookBack)},
                           0));
    form->addRow(tr("Capture frame"), newRow(m_frame, button));
    return box;
}

QWidget* StartPage::newOtherWays(QAction& open) {
    QLineEdit* address = newField("address", "localhost:8080");
    QPushButton* button = newButton(
        "connect", tr("&Connect"), tr("To a server that stillframe run, serve or open has started"),
        [this, address] {
            m_start({EntryKind::Server, address->text().trimmed().isEmpty()
                                            ? address->placeholderText()
                                            : address->text()});
        });
    connect(address, &QLineEdit::returnPressed, button, &QPushButton::click);
    auto* box = new QGroupBox(tr("Or take what is there"));
    auto* form = new QFormLayout(box);
    form->addRow(tr("Server"), newRow(address, button));
    form->addRow(tr("Saved capture"),
                 newRow(plainLabel("", tr("Drop a file on this window, or")),
                        newButton("openFile", tr("&Open…"), {}, [&open] { open.trigger(); })));
    return box;
}

void StartPage::fill(const connection::Launch& launch) {
    m_program->setText(connection::joinWords(launch.command.mid(0, 1)));
    m_arguments->setText(connection::joinWords(launch.command.mid(1)));
    m_arguments->setCursorPosition(0);
    m_folder->setText(launch.folder);
    m_environment->setText(connection::joinWords(launch.environment));
    m_server->setText(launch.server);
    m_api->setText(launch.api);
    m_frame->setValue(launch.captureFrame);
    m_callStacks->setChecked(launch.callStacks);
    m_frames->setValue(launch.framesInCapture);
    m_lookBack->setValue(launch.lookBack);
}

void StartPage::launch() {
    const auto program = pathOrWords(m_program->text());
    const auto arguments = connection::splitWords(m_arguments->text());
    const auto environment = connection::splitWords(m_environment->text());
    if (!program || !arguments || !environment) {
        m_session.report(tr("%1 cannot be split into words. Close each quote, and put quotes "
                            "around any of | & ; < > ( ) { }. No shell runs it.")
                             .arg(!program     ? tr("The program")
                                  : !arguments ? tr("The line of arguments")
                                               : tr("The environment")));
        return;
    }
    for (QSpinBox* box : {m_frame, m_frames, m_lookBack})
        box->interpretText();
    const QString folder =
        pathOrWords(m_folder->text()).value_or(QStringList(m_folder->text())).join(' ');
    m_start({EntryKind::Program,
             {},
             {.command = program->isEmpty() ? QStringList() : *program + *arguments,
              .folder = folder,
              .environment = *environment,
              .captureFrame = m_frame->value(),
              .server = m_server->text().trimmed(),
              .api = m_api->text().trimmed(),
              .callStacks = m_callStacks->isChecked(),
              .framesInCapture = m_frames->value(),
              .lookBack = m_lookBack->value()}});
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    m_entries = models::recentEntries();
    std::vector<Card> cards;
    for (const RecentEntry& entry : m_entries) {
        const QString name =
            QFileInfo(entry.kind == EntryKind::Program ? entry.launch.command.value(0)
                                                       : entry.place)
                .fileName();
        const QStringList verbs{tr("launch"), tr("connect"), tr("open")};
        cards.push_back({name, verbs[int(entry.kind)], Tone::Accent,
                         name == entry.text()
                             ? QString()
                             : fontMetrics().elidedText(entry.text(), Qt::ElideMiddle, 500)});
    }
    m_recent->setVisible(!cards.empty());
    m_noRecent->setVisible(cards.empty());
    m_recent->setCards(std::move(cards));
    m_program->setFocus();
}

} // namespace stillframe::client::views
