// The captured kernel's source, in which one work-item is stepped.
#include "client/views/view.h"
#include "client/views/widgets/kernel_inspector.h"
#include "client/views/widgets/kernel_source.h"

#include <QInputDialog>
#include <QRegularExpression>

namespace stillframe::client::views {
namespace {

using connection::KernelInfo;
using connection::KernelStop;
using connection::SourcePlace;
using connection::withArgument;

class KernelView : public View {
public:
    explicit KernelView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({labelled(tr("Work-item"), m_item),
                     moveButton("stepOver", tr("Over"), "Step=over", Qt::Key_F10),
                     moveButton("stepInto", tr("Into"), "Step=into", Qt::Key_F11),
                     moveButton("stepOut", tr("Out"), "Step=out", Qt::SHIFT | Qt::Key_F11),
                     moveButton("stepBack", tr("Back"), "Step=back", Qt::SHIFT | Qt::Key_F10),
                     moveButton("continue", tr("Continue"), "Continue", Qt::Key_F8),
                     moveButton("search", tr("Search all items"), "Search", Qt::SHIFT | Qt::Key_F8),
                     moveButton("restart", tr("Restart"), "Restart", Qt::CTRL | Qt::Key_F8),
                     m_toggle, m_condition, m_files});
        m_toggle->setShortcut(Qt::Key_F9);
        m_item->setMaximumWidth(18 * fontMetrics().averageCharWidth());
        setContent(newColumn(
            {m_state,
             newSplitter(Qt::Horizontal,
                         {m_source, newColumn({labelled(tr("Stack"), m_stack), m_inspector}, 1)},
                         {3, 2})},
            1));
        m_source->marginChosen = [this](int line) { toggleBreakPoint(line); };
        m_inspector->itemChosen = [this](const QString& item) { go("WorkItem=" + item); };
        connect(m_item, &QLineEdit::returnPressed, this, [this] {
            go("WorkItem=" +
               QUrl::toPercentEncoding(m_item->text().remove('(').remove(')').simplified().replace(
                   QRegularExpression("[ ,]+"), ",")));
        });
        connect(m_stack, &QComboBox::activated, this, &KernelView::showFrame);
        connect(m_files, &QComboBox::activated, this, [this] { showFile(m_files->currentText()); });
        connect(&frame, &models::CapturedFrame::captureChanged, this, [this] {
            if (frame.isOpen() && session.offers("FD/Stack.xml"))
                emit wantsSight();
        });
        connect(&session.focus(), &models::Focus::kernelLineWanted, this,
                [this](const QString& file, int line, const QString& item) {
                    emit wantsSight();
                    m_waitingMoves = {"Restart", "WorkItem=" + item,
                                      withArgument(QString("RunTo=%1").arg(line), "file", file)};
                    goOn();
                });
    }

private:
    models::Problem invitation() const override {
        return {tr(
            "Choose a kernel in the Kernels view, or press Capture (F12) for the next that runs.")};
    }

    void forget() override {
        m_waitingMoves.clear();
        m_info = {};
        m_source->markBreakPoints({});
        m_source->markCurrent({});
        m_source->showFile({}, {});
    }

    QString routes() const { return session.root() + "FD/"; }

    QPushButton* moveButton(const char* name, const QString& text, const QString& route,
                            const QKeySequence& keys) {
        QPushButton* button = newButton(name, text, keys.toString(QKeySequence::NativeText),
                                        [this, route] { go(route); });
        button->setShortcut(keys);
        return button;
    }

    void refresh() override {
        fetch({routes() + "Kernel.xml", tr("Compiling the kernel")}, connection::readKernelInfo,
              [this](KernelInfo info) {
                  m_info = std::move(info);
                  m_files->clear();
                  m_files->addItems(m_info.files);
                  m_files->setVisible(m_info.files.size() > 1);
                  m_inspector->setMemories(m_info.memories);
                  m_inspector->parentWidget()->setVisible(m_info.obstacles.empty());
                  showContent(m_info.description);
                  if (!m_info.obstacles.empty())
                      return showObstacles();
                  changeBreakPoints("BreakPoints.xml");
                  go("Stack.xml");
              });
    }

    void showObstacles() {
        QStringList lines{tr("This kernel cannot be simulated, but it can be profiled.")};
        for (const SourcePlace& obstacle : m_info.obstacles)
            lines << (obstacle.line > 0 ? tr("Line %1: %2").arg(obstacle.line).arg(obstacle.text)
                                        : obstacle.text);
        m_state->setText(lines.join('\n'));
        m_source->markCurrent(m_info.obstacles.front());
        showFile(m_info.obstacles.front().file);
    }

    // Every move counts, so they wait their turn, where a lane would keep only the newest.
    void go(const QString& route) {
        m_waitingMoves << route;
        goOn();
    }

    void goOn() {
        if (m_waitingMoves.empty() || m_moveLane.busy() || m_info.name.isEmpty())
            return;
        m_moveLane.get(
            {routes() + m_waitingMoves.takeFirst(), tr("Running the kernel")},
            connection::readKernelStop,
            [this](KernelStop stop) {
                m_stop = std::move(stop);
                m_waitingMoves.empty() ? showStop()
                                       : QTimer::singleShot(0, this, &KernelView::goOn);
            },
            [this](const connection::Failure& failure) {
                m_waitingMoves.clear();
                m_state->setText(failure.message);
            });
    }

    void showStop() {
        const QMap<QString, QString> reasons{{"start", tr("is at its start")},
                                             {"breakpoint", tr("is at a break point")},
                                             {"paused", tr("is paused")},
                                             {"finished", tr("has finished")}};
        m_item->setText(m_stop.item);
        m_state->setText(tr("Work-item (%1) of group (%2) %3. %4")
                             .arg(m_stop.item, m_stop.group,
                                  reasons.value(m_stop.reason, tr("has stopped")), m_stop.note));
        m_stack->clear();
        for (const SourcePlace& call : m_stop.stack)
            m_stack->addItem(tr("%1, line %2").arg(call.text, QString::number(call.line)));
        showFrame(m_stack->currentIndex());
    }

    void showFrame(int position) {
        const SourcePlace place =
            position < 0 ? SourcePlace{m_files->currentText()} : m_stop.stack[position];
        m_source->markCurrent(place);
        showFile(place.file);
        m_inspector->showMoment(routes(), position);
    }

    void showFile(const QString& file) {
        m_sourceLane.cancel();
        m_files->setCurrentText(file);
        if (file != m_source->file() && !file.isEmpty())
            m_sourceLane.get(
                {withArgument(routes() + "Source.txt", "file", file), tr("Reading the source")},
                [](const QByteArray& text) { return QString::fromUtf8(text); },
                [this, file](const QString& text) { m_source->showFile(file, text); },
                tellFailure());
    }

    connection::RequestLane::Failed tellFailure() {
        return [this](const connection::Failure& failure) { m_state->setText(failure.message); };
    }

    QString atLine(const char* command, int line) const {
        return withArgument(QString("%1=%2").arg(command).arg(line), "file", m_source->file());
    }

    void changeBreakPoints(const QString& route) {
        m_breakLane.get(
            {routes() + route, tr("Setting the break points")}, connection::readBreakPoints,
            [this](std::vector<SourcePlace> points) {
                m_source->markBreakPoints(std::move(points));
            },
            tellFailure());
    }

    void toggleBreakPoint(int line) {
        changeBreakPoints(atLine(m_source->breakPointAt(line) ? "Clear" : "Break", line));
    }

    void askCondition() {
        const int line = m_source->cursorLine();
        const SourcePlace* present = m_source->breakPointAt(line);
        auto* dialog = named("conditionDialog", new QInputDialog(this));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(tr("Break point"));
        dialog->setLabelText(tr("Stop at line %1 if:").arg(line));
        dialog->setTextValue(present ? present->text : "");
        connect(dialog, &QInputDialog::textValueSelected, this,
                [this, line](const QString& condition) {
                    changeBreakPoints(withArgument(atLine("Break", line), "condition", condition));
                });
        dialog->open();
    }

    connection::RequestLane& m_moveLane = newLane();
    connection::RequestLane& m_sourceLane = newLane();
    connection::RequestLane& m_breakLane = newLane();
    KernelInfo m_info;
    KernelStop m_stop;
    QStringList m_waitingMoves;
    QLineEdit* m_item = named("workItem", new QLineEdit);
    QComboBox* m_files = newChoice("kernelFile", {});
    QComboBox* m_stack = newChoice("kernelStack", {});
    QLabel* m_state = wrappedLabel("kernelState");
    KernelSource* m_source = new KernelSource;
    KernelInspector* m_inspector = new KernelInspector(newLane(), newLane(), newLane());
    QPushButton* m_toggle = newButton("toggleBreak", tr("Break point"),
                                      tr("At the cursor's line; or click the margin (F9)"),
                                      [this] { toggleBreakPoint(m_source->cursorLine()); });
    QPushButton* m_condition = newButton(
        "breakCondition", tr("Condition…"),
        tr("Stop at the cursor's line only if an expression holds"), [this] { askCondition(); });
};

} // namespace

View* newKernelView(models::Session& session) {
    return new KernelView(session);
}

} // namespace stillframe::client::views
