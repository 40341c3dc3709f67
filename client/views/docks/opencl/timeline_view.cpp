// The host's calls and the devices' commands over time.
#include "client/models/plain_text.h"
#include "client/views/view.h"
#include "client/views/widgets/call_timeline.h"

#include <QHeaderView>
#include <QItemSelectionModel>
#include <utility>

namespace stillframe::client::views {
namespace {

using models::CallTable;

class TimelineView : public View {
public:
    explicit TimelineView(models::Session& owner) : View(owner, Follows::Process) {
        m_calls->setParent(this);
        addControls({m_search, m_extent,
                     newButton("refreshTimeline", tr("Refresh"), {}, [this] { invalidate(); })});
        setContent(newColumn({m_timeline, m_table}, 1));
        m_table->horizontalHeader()->setStretchLastSection(true);
        m_table->hideColumn(CallTable::DrawNumber);
        m_table->hideColumn(CallTable::Thread);
        m_timeline->chosen = [this](int call) { showRow(*m_table, m_calls->indexOfCall(call)); };
        connect(m_search, &QLineEdit::textChanged, m_calls, &CallTable::search);
        connect(m_extent, &QComboBox::activated, this, &TimelineView::invalidate);
        connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& row) {
                    m_timeline->markCall(row.isValid() ? m_calls->callAt(row) : -1);
                });
        followState();
    }

private:
    void refresh() override {
        if (!session.offers("FP/Timeline.json"))
            return;
        fetch({session.root() + "FP/Timeline.json?last=" + m_extent->currentData().toString(),
               tr("Reading the timeline")},
              connection::readTimeline, [this](connection::Trace trace) {
                  showContent(tr("%L1 calls and commands").arg(trace.calls.size()));
                  m_calls->setTrace(std::move(trace));
                  m_timeline->showAll();
              });
    }

    CallTable* m_calls = new CallTable;
    QLineEdit* m_search = newFilter("timelineSearch", tr("Search calls and arguments"));
    QComboBox* m_extent = newChoice("timelineExtent", {{tr("The last 5,000 commands"), "5000"},
                                                       {tr("The last 100"), "100"},
                                                       {tr("The last 100,000"), "100000"}});
    CallTimeline* m_timeline = new CallTimeline(*m_calls);
    QTableView* m_table = newTable("timelineCalls", m_calls);
};

} // namespace

View* newTimelineView(models::Session& session) {
    return new TimelineView(session);
}

} // namespace stillframe::client::views
