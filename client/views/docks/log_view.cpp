// What the program prints, and what the server says.
#include "client/views/view.h"

#include <QCheckBox>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextCursor>

namespace stillframe::client::views {
namespace {

// The server writes a terminal's escapes out, and they would only clutter the text.
QString withoutEscapes(const QByteArray& output) {
    static const QRegularExpression escape(R"(\\x1[bB]\[[0-9;?]*[A-Za-z]|\\x08|\r)");
    return QString::fromUtf8(output).remove(escape);
}

QString withoutRequests(const QByteArray& log) {
    static const QRegularExpression request(
        R"(^\S+ (GET|POST) /(\S* 200|\S* 503 Error: the client closed.*|\S*(output\.txt|CallStack\.xml)\S* \d+ .*)\n)",
        QRegularExpression::MultilineOption);
    return QString::fromUtf8(log).remove(request);
}

// The window asks for these every second.
QString withoutPolling(const QByteArray& log) {
    static const QRegularExpression poll(
        R"(^\S+ GET \S*/(Process\.xml|Launched\S*|log\.txt|output\.txt|Experiments/List\.xml) .*\n)",
        QRegularExpression::MultilineOption);
    return QString::fromUtf8(log).remove(poll);
}

// It follows the end, unless the reader has scrolled up or is selecting.
void showText(QPlainTextEdit& pane, const QString& text) {
    const QString old = pane.toPlainText();
    QScrollBar& bar = *pane.verticalScrollBar();
    if (old == text || pane.textCursor().hasSelection())
        return;
    const bool atEnd = bar.value() == bar.maximum();
    const int place = bar.value();
    if (QTextCursor end(pane.document()); text.startsWith(old)) {
        end.movePosition(QTextCursor::End);
        end.insertText(text.mid(old.size()));
    } else {
        pane.setPlainText(text);
    }
    bar.setValue(atEnd ? bar.maximum() : place);
}

class LogView : public View {
public:
    explicit LogView(models::Session& owner) : View(owner, Follows::Process) {
        m_output->setPlaceholderText(tr("The program has printed nothing yet."));
        for (QPlainTextEdit* pane : {m_output, m_log})
            pane->setUndoRedoEnabled(false);
        auto* heading = new ControlBar({plainLabel("", tr("The server's log")), m_requests});
        setContent(
            newSplitter(Qt::Vertical,
                        {newColumn({plainLabel("", tr("The program's output")), m_output}, 1),
                         newColumn({heading, m_log}, 1)},
                        {3, 2}));
        showContent({});
        auto* timer = new QTimer(this);
        connect(timer, &QTimer::timeout, this, &LogView::invalidate);
        connect(m_requests, &QCheckBox::toggled, this, &LogView::invalidate);
        timer->start(1000);
    }

private:
    void refresh() override {
        using State = models::Session::State;
        if (session.state() == State::Lost) // what was said last may tell why
            return;
        if (session.state() == State::Idle || session.state() == State::Connecting) {
            m_output->clear();
            return m_log->clear();
        }
        const auto follow = [](connection::RequestLane& lane, const QString& path,
                               QString (*read)(const QByteArray&), QPlainTextEdit* pane) {
            lane.get(
                {path}, read, [pane](const QString& text) { showText(*pane, text); },
                [pane](const connection::Failure& failure) {
                    if (failure.message.contains("--serve-output"))
                        showText(*pane, tr("This server keeps no program's output."));
                    else if (failure.status != 0)
                        showText(*pane, failure.message);
                });
        };
        follow(lane(), session.outputRoute(), withoutEscapes, m_output);
        follow(m_logLane, "/log.txt", m_requests->isChecked() ? withoutPolling : withoutRequests,
               m_log);
    }

    connection::RequestLane& m_logLane = newLane();
    QPlainTextEdit* m_output = newTextPane("output");
    QPlainTextEdit* m_log = newTextPane("serverLog");
    QCheckBox* m_requests =
        named("showRequests", new QCheckBox(tr("With the requests that worked")));
};

} // namespace

View* newLogView(models::Session& session) {
    return new LogView(session);
}

} // namespace stillframe::client::views
