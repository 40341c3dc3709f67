// The server's command tree, with a form for any command. It knows only what CommandTree.xml says.
#include "client/models/files.h"
#include "client/views/view.h"
#include "client/views/widgets/image_canvas.h"

#include <QFileInfo>
#include <QTreeWidget>
#include <utility>

namespace stillframe::client::views {
namespace {

using Command = protocol::ListedCommand;

struct Answer {
    QByteArray bytes;
    QImage picture;
    QString text;
};

Answer readAnswer(const QByteArray& bytes) {
    constexpr qsizetype mostShown = 100'000;
    if (bytes.startsWith("\x89PNG"))
        return {bytes, connection::readPicture(bytes)};
    if (bytes.left(mostShown).contains('\0'))
        return {bytes, {}, QObject::tr("This is not text. Save the reply to use it.")};
    QString text = toQt(protocol::indentedXml(connection::viewOf(bytes)));
    text = text.isEmpty() ? QString::fromUtf8(bytes.left(mostShown + 1)) : text;
    return {bytes,
            {},
            text.size() > mostShown
                ? text.left(mostShown) + '\n' + QObject::tr("… Save the reply to see the rest.")
                : text};
}

class CommandsView : public View {
public:
    explicit CommandsView(models::Session& owner) : View(owner, Follows::Process) {
        m_tree->setHeaderHidden(true);
        m_tree->setIndentation(14);
        m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
        m_body->setPlaceholderText(tr("The text to send"));
        m_body->setMaximumHeight(6 * fontMetrics().lineSpacing());
        m_reply->addWidget(m_text);
        m_reply->addWidget(m_canvas);
        auto* buttons = new ControlBar({m_run, m_read, m_save, m_status});
        m_form->setContent(newColumn({m_help, m_fields, m_body, buttons, m_reply}, 4));
        setContent(newSplitter(Qt::Horizontal, {newColumn({m_filter, m_tree}, 1), m_form}, {1, 2}));
        connect(m_filter, &QLineEdit::textChanged, this, &CommandsView::list);
        connect(m_tree, &QTreeWidget::currentItemChanged, this,
                [this](const QTreeWidgetItem* item) {
                    if (const QVariant at = item ? item->data(0, Qt::UserRole) : QVariant();
                        at.isValid())
                        showForm(m_listed[at.toInt()]);
                });
    }

    QString curl() const override {
        return m_command.url.empty() ? QString()
                                     : session.link().curl(request(
                                           m_command.takesValue &&
                                           !(m_command.isSetting && m_value->text().isEmpty())));
    }

private:
    void refresh() override {
        if (session.state() == models::Session::State::Idle ||
            session.state() == models::Session::State::Connecting)
            return;
        if (session.root() != std::exchange(m_root, session.root()) || m_command.url.empty()) {
            m_commandLane.cancel();
            m_command = {};
            m_form->showNotice(
                {tr("Choose a command to run it, or a setting to read or change it.")});
        }
        fetch({"/CommandTree.xml?details=1", tr("Listing the commands")},
              connection::readReply<protocol::CommandTree>, [this](protocol::CommandTree tree) {
                  m_serverCommands = std::move(tree);
                  showContent(tr("All that the server offers to a script"));
                  list();
              });
    }

    void list() {
        const QSignalBlocker quiet(m_tree);
        m_tree->clear();
        m_listed.clear();
        add(*m_tree->invisibleRootItem(), session.commands().children, tr("This process"),
            m_root.chopped(m_root.isEmpty() ? 0 : 1));
        add(*m_tree->invisibleRootItem(), m_serverCommands.children, tr("Server"), {});
        m_filter->text().isEmpty() ? m_tree->expandToDepth(0) : m_tree->expandAll();
    }

    void add(QTreeWidgetItem& parent, const std::vector<Command>& commands, const QString& title,
             const QString& prefix) {
        auto* branch = new QTreeWidgetItem(&parent, {title});
        const models::WordFilter filter(m_filter->text());
        for (const Command& child : commands) {
            const QString help = toQt(child.help.value_or(""));
            if (!child.children.empty()) {
                add(*branch, child.children, toQt(child.name), prefix);
            } else if (filter.matches({toQt(child.url), help})) {
                auto* item = new QTreeWidgetItem(branch, {toQt(child.name)});
                item->setToolTip(0, models::plainToolTip(help));
                item->setData(0, Qt::UserRole, static_cast<int>(m_listed.size()));
                m_listed.emplace_back(child).url.insert(0, prefix.toStdString());
            }
        }
        if (branch->childCount() == 0)
            delete branch;
    }

    QLineEdit* addField(const QString& name, const QString& title, int letters) {
        auto* field = named(name, new QLineEdit);
        field->setFixedWidth(fontMetrics().averageCharWidth() * letters);
        m_fields->add({labelled(title, field)});
        connect(field, &QLineEdit::returnPressed, m_run, &QPushButton::click);
        return field;
    }

    void showForm(const Command& command) {
        m_commandLane.cancel();
        m_command = command;
        qDeleteAll(m_fields->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        m_value = command.takesValue ? addField("commandValue", tr("Value"), 28) : nullptr;
        for (const QString& argument : toQt(command.arguments))
            addField("argument:" + argument, argument, 12);
        m_help->setText(toQt(command.url + '\n' + command.help.value_or("")));
        m_body->setVisible(command.takesBody);
        m_run->setText(command.isSetting ? tr("Set") : tr("Run"));
        m_read->setVisible(command.isSetting);
        take({}, {});
        m_form->showContent();
    }

    connection::Request request(bool withValue) const {
        connection::Request request{toQt(m_command.url),
                                    tr("Running %1").arg(toQt(m_command.name))};
        if (withValue)
            request.path += '=' + QUrl::toPercentEncoding(m_value->text().trimmed(), ",");
        for (const QString& argument : toQt(m_command.arguments)) {
            if (const QString value =
                    m_fields->findChild<QLineEdit*>("argument:" + argument)->text().trimmed();
                !value.isEmpty())
                request.path = connection::withArgument(request.path, argument, value);
        }
        if (m_command.takesBody)
            request.body = m_body->toPlainText().toUtf8();
        return request;
    }

    void run(bool withValue) {
        if (m_commandLane.busy())
            return;
        take({}, tr("Waiting…"));
        m_commandLane.get(
            request(withValue), readAnswer,
            [this, withValue](const Answer& answer) {
                take(answer, QLocale().formattedDataSize(answer.bytes.size(), 1));
                if (m_command.isSetting && !withValue)
                    m_value->setText(answer.text);
                if (session.acceptsCommands() || session.state() == models::Session::State::Ended)
                    session.readBack();
            },
            [this](const connection::Failure& failure) {
                take({{}, {}, failure.message},
                     failure.status >= 400 ? tr("Error %1").arg(failure.status) : tr("Failed"));
                m_text->setLineWrapMode(QPlainTextEdit::WidgetWidth);
            });
    }

    void take(const Answer& answer, const QString& status) {
        m_bytes = answer.bytes;
        m_status->setText(status);
        m_save->setEnabled(!m_bytes.isEmpty());
        m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
        m_text->setPlainText(answer.text);
        m_canvas->setImage(answer.picture);
        m_reply->setCurrentIndex(answer.picture.isNull() ? 0 : 1);
    }

    void save() {
        chooseFile(this, FileMode::Save, tr("Save the reply"), {},
                   QFileInfo(toQt(m_command.name)).fileName(),
                   [this, bytes = m_bytes](const QString& path) {
                       m_writer.run([bytes, path] { return models::writeFile(path, bytes); },
                                    [this](const QString& problem) { session.report(problem); });
                   });
    }

    connection::RequestLane& m_commandLane = newLane();
    connection::Worker m_writer;
    QString m_root;
    protocol::CommandTree m_serverCommands;
    std::vector<Command> m_listed; // with their whole paths
    Command m_command;
    QByteArray m_bytes;
    QLineEdit* m_filter = newFilter("commandFilter", tr("Filter commands"));
    QTreeWidget* m_tree = named("commands", new QTreeWidget);
    Pane* m_form = new Pane;
    QLabel* m_help = wrappedLabel("commandHelp");
    ControlBar* m_fields = new ControlBar;
    QLineEdit* m_value = nullptr;
    QPlainTextEdit* m_body = named("commandBody", new QPlainTextEdit);
    QPushButton* m_run =
        newButton("runCommand", tr("Run"), {}, [this] { run(m_command.takesValue); });
    QPushButton* m_read =
        newButton("readSetting", tr("Read"), tr("Fetch its value"), [this] { run(false); });
    QPushButton* m_save = newButton("saveReply", tr("Save reply…"), {}, [this] { save(); });
    QLabel* m_status = plainLabel("commandStatus");
    QStackedWidget* m_reply = new QStackedWidget;
    QPlainTextEdit* m_text = newTextPane("reply");
    ImageCanvas* m_canvas = named("replyPicture", new ImageCanvas);
};

} // namespace

View* newCommandsView(models::Session& session) {
    return new CommandsView(session);
}

} // namespace stillframe::client::views
