// Every draw that covered the picked pixel, and what came of it.
#include "client/models/pixel_inputs.h"
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "client/views/widgets/pixel_text.h"

#include <QTabWidget>

namespace stillframe::client::views {
namespace {

using protocol::Fate;
using protocol::PixelEvent;

QString resultInWords(Fate fate) {
    if (fate == Fate::Depth || fate == Fate::Stencil || fate == Fate::Alpha ||
        fate == Fate::Scissor)
        return QObject::tr("failed %1 test").arg(nameOf(fate));
    return nameOf(fate);
}

bool isDraw(const PixelEvent& event) {
    return event.when == PixelEvent::When::At;
}

bool isFinite(const protocol::PixelValue& value) {
    return std::ranges::all_of(value.color, [](double one) { return std::isfinite(one); });
}

// A NaN that stays one is no change.
bool changesColour(const PixelEvent& event) {
    return !std::ranges::equal(event.before.color, event.after.color, {}, protocol::channelText,
                               protocol::channelText);
}

QString titleOf(const PixelEvent& event) {
    const QStringList titles{QObject::tr("Draw %1"), QObject::tr("Before draw %1"),
                             QObject::tr("After draw %1")};
    return titles[int(event.when)].arg(event.draw);
}

QString detailsOf(const PixelEvent& event) {
    QStringList lines;
    for (const QString& warning : toQt(event.warnings))
        lines << QObject::tr("Warning: %1").arg(warning);
    const auto add = [&](const QString& title, const protocol::PixelValue& value) {
        const QString text = pixelText(value, "\n   ", 4);
        lines << (text.isEmpty() ? title : title + "\n   " + text);
    };
    add(QObject::tr("Before"), event.before);
    const protocol::Fragment* decisive = decisiveFragment(event);
    if (decisive && !decisive->output.color.empty())
        add(QObject::tr("Shader's output"), decisive->output);
    if (decisive && !decisive->secondOutput.empty())
        add(QObject::tr("Its second blend source"), {decisive->secondOutput});
    add(QObject::tr("After"), event.after);
    for (const protocol::Fragment& fragment : event.fragments) {
        QStringList facts{fragment.primitive ? QObject::tr("Primitive %1").arg(*fragment.primitive)
                                             : QObject::tr("Fragment")};
        if (fragment.frontFacing)
            facts << (*fragment.frontFacing ? QObject::tr("front face") : QObject::tr("back face"));
        add(facts.join(", ") + ": " + resultInWords(fragment.fate),
            event.fragments.size() > 1 ? fragment.output : protocol::PixelValue());
    }
    return lines.join('\n');
}

class HistoryView : public View {
public:
    explicit HistoryView(models::Session& owner) : View(owner, Follows::Capture) {
        m_pages->addTab(m_inputCards, tr("It read"));
        m_pages->addTab(m_details, tr("Its values"));
        setContent(newColumn(
            {m_summary, newSplitter(Qt::Vertical, {m_events, m_pages}, {1, 1}), m_debug}, 1));
        m_inputCards->chosen = [this](const Card& card) {
            m_inputs.follow(m_inputs.all().at(card.key));
        };
        connect(&m_inputs, &models::PixelInputs::changed, this, &HistoryView::listInputs);
        connect(&frame, &models::CapturedFrame::resourcesChanged, this, [this] {
            if (const auto& pixel = session.focus().pixel(); pixel && !m_history.events.empty())
                list(pixel->at);
        });
        m_details->setPlaceholderText(
            tr("Click a draw above to go to it, and to see its values here."));
        m_events->chosen = [this](const Card& card) { frame.select(card.key); };
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &HistoryView::follow);
        connect(&session.focus(), &models::Focus::pixelChanged, this, [this] {
            lane().cancel();
            forget();
            showNotice({}); // the old history must not pass for the new pixel's
            invalidate();
            if (session.focus().pixel())
                emit raiseRequested();
        });
    }

private:
    void forget() override {
        m_history = {};
        m_inputsOf = -1;
        m_inputs.clear();
    }

    void refresh() override {
        using connection::withArgument;
        const auto& pixel = session.focus().pixel();
        if (!pixel)
            return showNotice({tr("Click a pixel in the picture to see which draws made it.")});
        const QString path = connection::withArguments(
            session.root() + "FD/PixelHistory.xml",
            {{"draw", pixel->draw}, {"x", pixel->at.x()}, {"y", pixel->at.y()}});
        fetch({pixel->output == 0 ? path : withArgument(path, "output", pixel->output),
               tr("Following the pixel"), true},
              connection::readReply<protocol::PixelHistory>,
              [this, pixel = *pixel](protocol::PixelHistory history) {
                  m_history = std::move(history);
                  list(pixel.at);
                  if (pixel.seeksWriter && frame.selected() == pixel.draw)
                      selectWriter(pixel.draw);
              });
    }

    void selectWriter(int last) {
        int writer = last;
        for (const PixelEvent& event : m_history.events)
            if (isDraw(event) && int(event.draw) <= last && event.fate == Fate::Passed)
                writer = int(event.draw);
        frame.select(writer);
    }

    void list(QPoint pixel) {
        const QString target = frame.resources().titleOf(m_history.target);
        m_inputsOf = -1;
        const QString place = QString("x %1, y %2").arg(pixel.x()).arg(pixel.y());
        if (m_history.events.empty())
            return showNotice({tr("No draw of this capture reaches %1 of %2.").arg(place, target)});
        std::vector<Card> cards;
        int lastChange = -1;
        int lastPassed = -1;
        for (const PixelEvent& event : m_history.events) {
            const bool passed = event.fate == Fate::Passed;
            const bool changed = changesColour(event);
            const protocol::Fragment* decisive = decisiveFragment(event);
            const bool notFinite =
                passed && (!isFinite(event.after) || (decisive && !isFinite(decisive->output)));
            lastChange = changed ? static_cast<int>(cards.size()) : lastChange;
            lastPassed = passed ? static_cast<int>(cards.size()) : lastPassed;
            const QString inFrame =
                frame.frameNumber() == 0
                    ? ""
                    : tr(", frame %1").arg(frame.draws().draw(int(event.draw)).frame);
            cards.push_back({titleOf(event) + inFrame,
                             (notFinite ? tr("passed, not finite") : resultInWords(event.fate)) +
                                 (event.warnings.empty() ? "" : " ⚠"),
                             passed && !notFinite ? Tone::Good : Tone::Bad, callOf(event),
                             colourOf(event.after), int(event.draw)});
        }
        const bool onlyDraws = std::ranges::all_of(m_history.events, isDraw);
        m_summary->setText(
            tr("%1 reached this pixel of %2.")
                .arg(models::counted(std::ssize(cards), onlyDraws ? tr("draw") : tr("call")),
                     target));
        // In a still scene, a draw that covers all writes what the frame before left there.
        const int writer = lastChange >= 0 ? lastChange : lastPassed;
        if (writer >= 0)
            cards[writer].text += '\n' + (lastChange >= 0 ? tr("Last to change the colour")
                                                          : tr("Last to pass; the colour stayed"));
        m_events->setCards(std::move(cards));
        m_writer = writer < 0 || !isDraw(m_history.events[writer])
                       ? 0
                       : int(m_history.events[writer].draw);
        showContent(place);
        follow();
        m_events->scrollTo(m_events->model()->index(writer, 0));
    }

    QString callOf(const PixelEvent& event) const {
        const QString mark = isDraw(event) ? frame.resources().markOf(int(event.draw)) : "";
        return toQt(event.call) + (mark.isEmpty() ? "" : ", " + mark);
    }

    // A frame often ends by copying pictures that earlier passes made, so its history says little.
    void listInputs() {
        std::vector<Card> cards;
        for (const models::PixelInputs::Input& input : m_inputs.all()) {
            Card card{frame.resources().titleOf(input.id),
                      input.writer == 0 ? "" : tr("as of draw %1").arg(input.writer)};
            card.key = int(cards.size());
            if (input.place)
                card.text = QString("x %1, y %2").arg(input.place->x()).arg(input.place->y());
            else if (const protocol::Resource* image = frame.resources().find(input.id))
                card.text = tr("%1 × %2. Step through the shader to see where it is read.")
                                .arg(image->width)
                                .arg(image->height);
            if (input.value) {
                card.text += ": " + pixelText(*input.value, ", ", 4);
                card.swatch = colourOf(*input.value);
                if (!isFinite(*input.value))
                    std::tie(card.tag, card.tone) = std::pair(tr("not finite"), Tone::Bad);
            }
            cards.push_back(std::move(card));
        }
        const bool any = !cards.empty();
        m_inputCards->setCards(std::move(cards));
        m_pages->setTabText(0, tr("What draw %1 read").arg(m_inputsOf));
        if (m_pages->isTabVisible(0) != any) {
            m_pages->setTabVisible(0, any);
            m_pages->setCurrentIndex(any ? 0 : 1);
        }
    }

    void follow() {
        m_events->showKey(frame.selected());
        QStringList details;
        m_debugged = m_writer;
        for (const PixelEvent& event : m_history.events) {
            if (int(event.draw) != frame.selected())
                continue;
            details << (isDraw(event) ? QString()
                                      : titleOf(event) + ": " + toQt(event.call) + '\n') +
                           detailsOf(event);
            m_debugged = isDraw(event) ? int(event.draw) : m_debugged;
        }
        if (const auto& pixel = session.focus().pixel();
            pixel && !m_history.events.empty() &&
            std::exchange(m_inputsOf, m_debugged) != m_debugged)
            m_inputs.read(m_debugged, m_history.target, pixel->at);
        m_details->setPlainText(details.join("\n\n"));
        m_debug->setText(tr("Step through draw %1's shader").arg(m_debugged));
        m_debug->setVisible(m_debugged != 0 && session.offers("FD/ShaderTrace.xml"));
    }

    void debugShader() {
        frame.select(m_debugged);
        if (const auto pixel = session.focus().pixel())
            emit session.focus().shaderRunWanted(
                {connection::ShaderRun::Kind::Pixel,
                 QString("%1,%2").arg(pixel->at.x()).arg(pixel->at.y()), pixel->output});
    }

    protocol::PixelHistory m_history;
    QLabel* m_summary = wrappedLabel("historySummary");
    models::PixelInputs m_inputs{session};
    int m_inputsOf = -1;
    CardList* m_inputCards = new CardList("inputs");
    QTabWidget* m_pages = new QTabWidget;
    int m_writer = 0;
    int m_debugged = 0;
    QPushButton* m_debug = newButton("debugPixel", {}, {}, [this] { debugShader(); });
    CardList* m_events = new CardList("history");
    QPlainTextEdit* m_details = newTextPane("pixelDetails", false);
};

} // namespace

View* newHistoryView(models::Session& session) {
    return new HistoryView(session);
}

} // namespace stillframe::client::views
