// The calls that lead up to the selected draw, and where the program made it.
#include "client/connection/capture_trace.h"
#include "client/views/view.h"
#include "protocol/forms/debugging_forms.h"

namespace stillframe::client::views {
namespace {

class CallsView : public View {
public:
    explicit CallsView(models::Session& owner) : View(owner, Follows::Draw) {
        setContent(newSplitter(Qt::Vertical, {m_calls, m_stack}, {3, 2}));
        m_stack->hide();
    }

private:
    void forget() override {
        m_trace.reset();
        m_stackLane.cancel();
    }

    void refresh() override {
        if (m_trace)
            return list(*m_trace);
        if (lane().busy())
            return;
        showNotice({tr("Reading the calls…")});
        connection::fetchCaptureTrace(
            lane(), session.root(), {}, frame.draws().draws(),
            [this](connection::Trace trace) { list(m_trace.emplace(std::move(trace))); },
            [this](const connection::Failure& failure) {
                showNotice({failure.message, tr("Try again"), [this] { invalidate(); }});
            });
    }

    void list(const connection::Trace& trace) {
        constexpr qsizetype mostCalls = 100;
        constexpr std::size_t longestCall = 300;
        const int draw = frame.selected();
        auto call = std::ranges::find(trace.calls, draw, &connection::TracedCall::draw);
        if (draw == 0 || call == trace.calls.end())
            return showNotice({tr("Choose a draw to see the calls that lead up to it.")});
        QStringList lines;
        do {
            lines.prepend(toQt(trace.textOf(*call).substr(0, longestCall)).remove(" = void"));
        } while (call != trace.calls.begin() && (--call)->draw == 0 && lines.size() < mostCalls);
        if (lines.size() == mostCalls)
            lines.prepend(tr("… The Trace view has the earlier ones."));
        showContent(tr("Leading up to draw %1").arg(draw));
        m_calls->setPlainText(lines.join('\n'));
        m_calls->moveCursor(QTextCursor::End);
        m_calls->moveCursor(QTextCursor::StartOfBlock);
        readStack();
    }

    void readStack() {
        m_stack->clear();
        if (frame.selected() == 0 || !session.offers("FD/CallStack.xml"))
            return;
        m_stackLane.get(
            {atDraw("FD/CallStack.xml")}, connection::readReply<std::vector<protocol::CallNote>>,
            [this, draw = frame.selected()](const std::vector<protocol::CallNote>& notes) {
                const QStringList frames =
                    notes.empty() ? QStringList() : toQt(notes.front().stack);
                m_stack->setPlainText(tr("Draw %1 was made in:").arg(draw) + '\n' +
                                      frames.join('\n'));
                m_stack->setVisible(!frames.empty());
            },
            [this](const connection::Failure&) { m_stack->hide(); }); // most captures have none
    }

    std::optional<connection::Trace> m_trace;
    connection::RequestLane m_stackLane{session.link()};
    QPlainTextEdit* m_calls = newTextPane("leadingCalls", false);
    QPlainTextEdit* m_stack = newTextPane("callStack", false);
};

} // namespace

View* newCallsView(models::Session& session) {
    return new CallsView(session);
}

} // namespace stillframe::client::views
