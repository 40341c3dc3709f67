// The captured kernel's source, in which one work-item is stepped.
#include "client/views/debugger_view.h"
#include "client/views/widgets/opencl/kernel_inspector.h"

#include <QRegularExpression>

namespace stillframe::client::views {
namespace {

using connection::itemIn;
using connection::placeIn;
using connection::SourcePlace;
using connection::withArgument;
using protocol::DispatchInfo;
using KernelStop = protocol::InDispatch<protocol::KernelStop>;

QStringList namesOf(const auto& items) {
    QStringList names;
    for (const auto& item : items)
        names << toQt(item.name);
    return names;
}

QString titleOf(const DispatchInfo& info) {
    const auto sizes = [&](const protocol::Index3& size) {
        return itemIn(info, size).replace(',', "×");
    };
    return QObject::tr("%1, dispatch %2: %3 work-items")
               .arg(toQt(info.kernel), QString::number(info.number), sizes(info.global)) +
           (info.obstacles.empty() ? QObject::tr(" in groups of %1").arg(sizes(info.group)) : "");
}

class KernelView : public DebuggerView {
public:
    explicit KernelView(models::Session& owner) : DebuggerView(owner, Follows::Capture, "kernel") {
        layOut({labelled(tr("Work-item"), m_item)},
               {m_condition, keyedButton("search", tr("Search all items"), Qt::SHIFT | Qt::Key_F8,
                                         [this] { go("Search"); })},
               m_inspector);
        m_item->setMaximumWidth(18 * fontMetrics().averageCharWidth());
        source->describe = [this](const QString& name) { return m_inspector->describe(name); };
        m_inspector->itemChosen = [this](const QString& item) { go("WorkItem=" + item); };
        connect(m_item, &QLineEdit::returnPressed, this, [this] {
            go("WorkItem=" +
               QUrl::toPercentEncoding(m_item->text().remove('(').remove(')').simplified().replace(
                   QRegularExpression("[ ,]+"), ",")));
        });
        connect(&frame, &models::CapturedFrame::captureChanged, this, [this] {
            if (frame.isOpen() && session.offers("FD/Stack.xml"))
                emit raiseRequested();
        });
        connect(&session.focus(), &models::Focus::kernelLineWanted, this,
                [this](const QString& file, int line, const QString& item) {
                    emit raiseRequested();
                    m_waitingMoves = {"Restart", "WorkItem=" + item,
                                      withArgument(QString("RunTo=%1").arg(line), "file", file)};
                    goOn();
                });
    }

private:
    models::Problem capturePrompt() const override {
        return {tr(
            "Choose a kernel in the Kernels view, or press Capture (F12) for the next that runs.")};
    }

    void forget() override {
        m_waitingMoves.clear();
        m_info = {};
        source->markBreakPoints({});
        source->markCurrent({});
        source->showFile({}, {});
    }

    QString routes() const { return session.root() + "FD/"; }

    void makeMove(Move move) override {
        constexpr std::array commands{"Step=over", "Step=into", "Step=out",
                                      "Step=back", "Continue",  "Restart"};
        go(commands.at(std::size_t(move)));
    }

    void refresh() override {
        fetch({routes() + "Kernel.xml", tr("Compiling the kernel")},
              connection::readReply<DispatchInfo>, [this](DispatchInfo info) {
                  m_info = std::move(info);
                  offerFiles(namesOf(m_info.files));
                  m_inspector->setMemories(namesOf(m_info.memories));
                  m_inspector->parentWidget()->setVisible(m_info.obstacles.empty());
                  showContent(titleOf(m_info));
                  if (!m_info.obstacles.empty())
                      return showObstacles();
                  changeBreakPoints("BreakPoints.xml");
                  go("Stack.xml");
              });
    }

    void showObstacles() {
        QStringList lines{tr("This kernel cannot be simulated, but it can be profiled.")};
        for (const auto& [feature, place] : m_info.obstacles)
            lines << (place.line > 0 ? tr("Line %1: %2").arg(place.line).arg(toQt(feature))
                                     : toQt(feature));
        state->setText(lines.join('\n'));
        const SourcePlace first = placeIn(m_info, m_info.obstacles.front().place, {});
        source->markCurrent(first);
        showFile(first.file);
    }

    // Every move counts, so they wait their turn, where a lane would keep only the newest.
    void go(const QString& route) {
        m_waitingMoves << route;
        goOn();
    }

    void goOn() {
        if (m_waitingMoves.empty() || m_moveLane.busy() || m_info.kernel.empty())
            return;
        m_moveLane.get(
            {routes() + m_waitingMoves.takeFirst(), tr("Running the kernel")},
            connection::readReply<KernelStop>,
            [this](KernelStop stop) {
                m_stop = std::move(stop);
                m_waitingMoves.empty() ? showStop()
                                       : QTimer::singleShot(0, this, &KernelView::goOn);
            },
            [this](const connection::Failure& failure) {
                m_waitingMoves.clear();
                state->setText(failure.message);
            });
    }

    void showStop() {
        const QMap<QString, QString> reasons{{"start", tr("is at its start")},
                                             {"breakpoint", tr("is at a break point")},
                                             {"paused", tr("is paused")},
                                             {"finished", tr("has finished")}};
        const auto& [dispatch, stop] = m_stop;
        m_item->setText(itemIn(dispatch, stop.moment.item));
        state->setText(tr("Work-item (%1) of group (%2) %3. %4")
                           .arg(m_item->text(), itemIn(dispatch, stop.group),
                                reasons.value(toQt(stop.reason), tr("has stopped")),
                                toQt(stop.note)));
        std::vector<SourcePlace> calls;
        calls.reserve(stop.stack.size());
        for (const protocol::StackFrame& call : stop.stack)
            calls.push_back(placeIn(dispatch, call.place, call.function));
        showStack(calls);
    }

    void inspectFrame(int position) override { m_inspector->showMoment(routes(), position); }

    void showFile(const QString& file) override {
        m_sourceLane.cancel();
        files->setCurrentText(file);
        if (file != source->file() && !file.isEmpty())
            m_sourceLane.get(
                {withArgument(routes() + "Source.txt", "file", file), tr("Reading the source")},
                [](const QByteArray& text) { return QString::fromUtf8(text); },
                [this, file](const QString& text) { source->showFile(file, text); }, tellFailure());
    }

    connection::RequestLane::Failed tellFailure() {
        return [this](const connection::Failure& failure) { state->setText(failure.message); };
    }

    QString atLine(const char* command, int line) const {
        return withArgument(QString("%1=%2").arg(command).arg(line), "file", source->file());
    }

    void changeBreakPoints(const QString& route) {
        m_breakLane.get(
            {routes() + route, tr("Setting the break points")}, connection::readBreakPoints,
            [this](std::vector<SourcePlace> points) { source->markBreakPoints(std::move(points)); },
            tellFailure());
    }

    void toggleBreakPoint(int line) override {
        changeBreakPoints(atLine(source->breakPointAt(line) ? "Clear" : "Break", line));
    }

    void askCondition() {
        const int line = source->cursorLine();
        const SourcePlace* present = source->breakPointAt(line);
        const auto set = [this, line](const QString& condition) {
            changeBreakPoints(withArgument(atLine("Break", line), "condition", condition));
        };
        named("conditionDialog",
              askForText(this, tr("Break point"), tr("Stop at line %1 if:").arg(line),
                         present ? present->text : "", set));
    }

    connection::RequestLane& m_moveLane = newLane();
    connection::RequestLane& m_sourceLane = newLane();
    connection::RequestLane& m_breakLane = newLane();
    DispatchInfo m_info;
    KernelStop m_stop;
    QStringList m_waitingMoves;
    QLineEdit* m_item = named("workItem", new QLineEdit);
    KernelInspector* m_inspector = new KernelInspector(newLane(), newLane(), newLane());
    QPushButton* m_condition = newButton(
        "breakCondition", tr("Condition…"),
        tr("Stop at the cursor's line only if an expression holds"), [this] { askCondition(); });
};

} // namespace

View* newKernelView(models::Session& session) {
    return new KernelView(session);
}

} // namespace stillframe::client::views
