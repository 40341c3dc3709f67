// Every API call of the captured frame, or of a frame of the running program.
#include "client/connection/capture_trace.h"
#include "client/views/view.h"
#include "client/views/widgets/call_timeline.h"

#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>

namespace stillframe::client::views {
namespace {

using models::CallTable;

class TraceView : public View {
public:
    explicit TraceView(models::Session& owner) : View(owner, Follows::Process) {
        m_calls->setParent(this);
        addControls({m_search, m_live, m_back, m_found});
        setContent(newColumn({m_timeline, m_table}, 1));
        m_table->horizontalHeader()->setStretchLastSection(true);
        const QStringList widest{"0000000", "000000", "00000000", "00,000.0"};
        for (int column = 0; column < widest.size(); ++column)
            m_table->setColumnWidth(column, fontMetrics().horizontalAdvance(widest[column]) + 8);
        m_timeline->chosen = [this](int call) {
            m_timeline->markCall(call);
            showRow(*m_table, m_calls->indexOfCall(call));
        };
        connect(m_search, &QLineEdit::textChanged, m_calls, &CallTable::search);
        connect(m_calls, &QAbstractItemModel::modelReset, this, [this] {
            m_found->setText(m_search->text().isEmpty() ? QString()
                                                        : tr("%L1 found").arg(m_calls->rowCount()));
            follow();
        });
        connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& rows) {
                    if (rows.empty())
                        return;
                    const QModelIndex row = rows.front().topLeft();
                    m_timeline->markCall(m_calls->callAt(row));
                    if (const QVariant draw = row.data(models::drawRole); draw.isValid())
                        frame.select(draw.toInt());
                });
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &TraceView::invalidate);
        connect(&session, &models::Session::changed, this, [this] {
            m_live->setEnabled(session.state() == models::Session::State::Running);
            if (m_holds == Holds::Nothing && !frame.isOpen())
                invalidate();
        });
    }

private:
    enum class Holds { Nothing, Capture, LiveFrame };

    void forget() override {
        lane().reset();
        m_holds = Holds::Nothing;
        m_calls->setTrace({});
        showNotice({});
    }

    void refresh() override {
        m_back->setVisible(m_holds == Holds::LiveFrame && frame.isOpen());
        if (m_holds != Holds::Nothing)
            return follow();
        if (lane().busy())
            return;
        if (!frame.isOpen() && m_live->isEnabled())
            return showNotice(
                {tr("Capture a frame, or list one's calls while the program runs on."),
                 m_live->text(), [this] { traceLive(); }});
        if (needsCapture())
            return;
        showNotice({tr("Reading the calls…")});
        connection::fetchCaptureTrace(
            lane(), session.root(), tr("Reading the calls"), frame.draws().draws(),
            [this](connection::Trace trace) { take(std::move(trace), Holds::Capture); },
            [this](const connection::Failure& failure) {
                showNotice({failure.message, tr("Try again"), [this] { invalidate(); }});
            });
    }

    void traceLive() {
        forget();
        fetch({session.root() + "LOG/Log.json", tr("Tracing the next frame")},
              connection::readLiveTrace,
              [this](connection::Trace trace) { take(std::move(trace), Holds::LiveFrame); });
    }

    void take(connection::Trace trace, Holds holds) {
        m_holds = holds;
        showContent((holds == Holds::Capture
                         ? tr("%1 of the captured frame. The times include capturing.")
                         : tr("%1 of a live frame. The times include tracing."))
                        .arg(models::counted(std::ssize(trace.calls), tr("call"))));
        m_calls->setTrace(std::move(trace));
        m_timeline->showAll();
        refresh();
    }

    void follow() {
        if (m_holds != Holds::Capture || !inSight())
            return;
        const int call = m_calls->callOfDraw(frame.selected());
        if (m_table->currentIndex().data(models::drawRole) != frame.selected())
            showRow(*m_table, m_calls->indexOfCall(call));
        m_timeline->markCall(call);
    }

    Holds m_holds = Holds::Nothing;
    CallTable* m_calls = new CallTable;
    QLineEdit* m_search = newFilter("callSearch", tr("Search calls and arguments"));
    QLabel* m_found = plainLabel("callsFound");
    QPushButton* m_live = newButton("traceLive", tr("Trace a live frame"),
                                    tr("List the running program's next frame, without holding it"),
                                    [this] { traceLive(); });
    QPushButton* m_back = newButton("traceCapture", tr("Back to the capture"), {}, [this] {
        forget();
        invalidate();
    });
    CallTimeline* m_timeline = new CallTimeline(*m_calls);
    QTableView* m_table = newTable("calls", m_calls);
};

} // namespace

View* newTraceView(models::Session& session) {
    return new TraceView(session);
}

} // namespace stillframe::client::views
