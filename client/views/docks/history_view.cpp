// Every draw that covered the picked pixel, and what came of it.
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "client/views/widgets/pixel_text.h"
#include "protocol/forms/inspection_forms.h"

namespace stillframe::client::views {
namespace {

using protocol::Fate;
using protocol::PixelEvent;
using protocol::Resource;

QString resultInWords(Fate fate) {
    if (fate == Fate::Depth || fate == Fate::Stencil || fate == Fate::Alpha ||
        fate == Fate::Scissor)
        return QObject::tr("failed %1 test").arg(nameOf(fate));
    return nameOf(fate);
}

bool isDraw(const PixelEvent& event) {
    return event.when == PixelEvent::When::At;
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
        setContent(newColumn({m_summary, m_source,
                              newSplitter(Qt::Vertical, {m_events, m_details}, {3, 2}), m_debug},
                             2));
        m_details->setPlaceholderText(
            tr("Click a draw above to go to it, and to see its values here."));
        m_events->chosen = [this](const Card& card) { frame.select(card.key); };
        connect(&frame, &models::CapturedFrame::selectionChanged, this, &HistoryView::follow);
        connect(&frame, &models::CapturedFrame::replayChanged, this, &HistoryView::forget);
        connect(&session.focus(), &models::Focus::pixelChanged, this, [this] {
            lane().cancel();
            showNotice({}); // the old history must not pass for the new pixel's
            invalidate();
            if (session.focus().pixel())
                emit raiseRequested();
        });
    }

private:
    void forget() override {
        m_resourceLane.cancel();
        m_resources.clear();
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
              [this, at = pixel->at](protocol::PixelHistory history) {
                  m_history = std::move(history);
                  list(at);
              });
    }

    void list(QPoint pixel) {
        const QString place = QString("x %1, y %2").arg(pixel.x()).arg(pixel.y());
        if (m_history.events.empty())
            return showNotice({tr("No draw of this capture reaches %1 of %2.")
                                   .arg(place, toQt(m_history.target))});
        std::vector<Card> cards;
        int lastChange = -1;
        int lastPassed = -1;
        for (const PixelEvent& event : m_history.events) {
            const bool passed = event.fate == Fate::Passed;
            const bool changed = changesColour(event);
            lastChange = changed ? static_cast<int>(cards.size()) : lastChange;
            lastPassed = passed ? static_cast<int>(cards.size()) : lastPassed;
            const QString inFrame =
                frame.frameNumber() == 0
                    ? ""
                    : tr(", frame %1").arg(frame.draws().draw(int(event.draw)).frame);
            cards.push_back({titleOf(event) + inFrame,
                             resultInWords(event.fate) + (event.warnings.empty() ? "" : " ⚠"),
                             passed ? Tone::Good : Tone::Bad, toQt(event.call),
                             colourOf(event.after), int(event.draw)});
        }
        const bool onlyDraws = std::ranges::all_of(m_history.events, isDraw);
        m_summary->setText(
            tr("%1 reached this pixel of %2.")
                .arg(models::counted(std::ssize(cards), onlyDraws ? tr("draw") : tr("call")),
                     toQt(m_history.target)));
        // In a still scene, a draw that covers all writes what the frame before left there.
        const int writer = lastChange >= 0 ? lastChange : lastPassed;
        if (writer >= 0)
            cards[writer].text += '\n' + (lastChange >= 0 ? tr("Last to change the colour")
                                                          : tr("Last to pass; the colour stayed"));
        m_events->setCards(std::move(cards));
        m_writer = writer < 0 || !isDraw(m_history.events[writer])
                       ? 0
                       : int(m_history.events[writer].draw);
        findSource(m_writer);
        showContent(place);
        follow();
        m_events->scrollTo(m_events->model()->index(writer, 0));
    }

    // A frame often ends by copying a picture that earlier passes made, so its history says little.
    // This finds the newest such picture that the draw read, and that lies pixel on pixel.
    void offerSource(std::uint32_t draw) {
        m_source->hide();
        const auto target = std::ranges::find(m_resources, m_history.target, &Resource::id);
        m_sourceDraw = 0;
        for (const Resource& one : m_resources) {
            const auto later = std::ranges::lower_bound(one.writtenBy, draw);
            if (target == m_resources.end() || one.width != target->width ||
                one.height != target->height || later == one.writtenBy.begin() ||
                int(later[-1]) <= m_sourceDraw || !std::ranges::binary_search(one.readBy, draw) ||
                std::ranges::binary_search(one.writtenBy, draw) ||
                std::ranges::binary_search(target->writtenBy, later[-1]))
                continue;
            m_sourceDraw = int(later[-1]);
            m_source->setText(tr("Go on into what draw %1 read").arg(draw));
            m_source->setToolTip(models::plainToolTip(
                tr("Draw %1 read %2. See the same x and y after draw %3, which last wrote that.")
                    .arg(QString::number(draw), toQt(one.id), QString::number(m_sourceDraw))));
            m_source->show();
        }
    }

    void findSource(int draw) {
        m_resourceLane.cancel();
        offerSource(draw);
        if (m_resources.empty() && frame.draws().outline().passes.size() > 1)
            m_resourceLane.get(
                {connection::withArgument(session.root() + "FD/Resources.xml", "draw", draw)},
                connection::readReply<std::vector<Resource>>,
                [this, draw](std::vector<Resource> resources) {
                    m_resources = std::move(resources);
                    offerSource(draw);
                },
                connection::ignoreFailure);
    }

    void goToSource() {
        frame.select(m_sourceDraw);
        if (const auto pixel = session.focus().pixel())
            session.focus().pick({{pixel->at, m_sourceDraw}});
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
    connection::RequestLane m_resourceLane{session.link()};
    std::vector<Resource> m_resources;
    int m_sourceDraw = 0;
    QPushButton* m_source = newButton("followRead", {}, {}, [this] { goToSource(); });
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
