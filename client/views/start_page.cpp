#include "client/views/start_page.h"

#include "client/models/session.h"
#include "client/views/labels.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>

namespace stillframe::client::views {
namespace {

class StartPage : public QWidget {
public:
    explicit StartPage(models::Session& session) {
        auto* title = plainLabel("title", tr("Hold one frame of a program still"));
        QFont large = font();
        large.setPointSizeF(large.pointSizeF() * 1.7);
        title->setFont(large);
        m_grid->setVerticalSpacing(12);
        m_grid->setRowStretch(0, 2);
        m_grid->addWidget(title, 1, 1, 1, 3);

        addRow("command", tr("&Program"), tr("Launch"), [&session](const QString& text) {
            session.launch(QProcess::splitCommand(text));
        })->setPlaceholderText(tr("A command with its arguments, such as glxgears -info"));
        addRow("address", tr("&Server"), tr("Connect"), [&session](const QString& text) {
            session.connectTo(text);
        })->setText("localhost:8080");

        auto* open = new QPushButton(tr("&Open a capture file…"));
        connect(open, &QPushButton::clicked, this, [this, &session] {
            auto* dialog = new QFileDialog(this, tr("Open a capture"), {},
                                           tr("Captures (*.sfc);;All files (*)"));
            dialog->setFileMode(QFileDialog::ExistingFile);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QFileDialog::fileSelected, &session, &models::Session::open);
            dialog->open();
        });
        m_grid->addWidget(open, m_grid->rowCount(), 2, Qt::AlignLeft);
        m_grid->setRowStretch(m_grid->rowCount(), 3);
        for (const int column : {0, 2, 4})
            m_grid->setColumnStretch(column, column == 2 ? 2 : 1);
    }

private:
    QLineEdit* addRow(const char* name, const QString& title, const QString& verb,
                      const std::function<void(const QString&)>& act) {
        auto* input = named(name, new QLineEdit);
        auto* label = new QLabel(title);
        auto* button = new QPushButton(verb);
        label->setBuddy(input);
        button->setEnabled(false);
        connect(input, &QLineEdit::textChanged, button,
                [button](const QString& text) { button->setEnabled(!text.trimmed().isEmpty()); });
        connect(input, &QLineEdit::returnPressed, button, &QPushButton::click);
        connect(button, &QPushButton::clicked, this, [act, input] { act(input->text()); });
        const int row = m_grid->rowCount();
        m_grid->addWidget(label, row, 1);
        m_grid->addWidget(input, row, 2);
        m_grid->addWidget(button, row, 3);
        return input;
    }

    QGridLayout* m_grid = new QGridLayout(this);
};

} // namespace

QWidget* newStartPage(models::Session& session) {
    return new StartPage(session);
}

} // namespace stillframe::client::views
