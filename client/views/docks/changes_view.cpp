// The experiments in effect, under the picture that they lead to.
#include "client/views/view.h"
#include "client/views/widgets/card_list.h"
#include "client/views/widgets/image_canvas.h"
#include "protocol/forms/debugging_forms.h"

namespace stillframe::client::views {
namespace {

QString effectOf(const protocol::Experiment& change) {
    switch (change.kind) {
    case protocol::Experiment::Kind::Shader:
        return QObject::tr("An edited shader for %1, wherever its program is used")
            .arg(toQt(change.name));
    case protocol::Experiment::Kind::SwitchOff:
        return QObject::tr("Switched off");
    default:
        return toQt(change.name + " = " + change.value);
    }
}

Card cardOfChange(const protocol::Experiment& change) {
    const QString draws =
        change.firstDraw == change.lastDraw
            ? QObject::tr("Draw %1").arg(change.firstDraw)
            : QObject::tr("Draws %1–%2").arg(change.firstDraw).arg(change.lastDraw);
    return {draws, nameOf(change.kind), Tone::Dim, effectOf(change), {}, int(change.id)};
}

class ChangesView : public View {
public:
    explicit ChangesView(models::Session& owner) : View(owner, Follows::Capture) {
        addControls({m_undo, m_reset});
        m_preview->setContent(m_canvas);
        setContent(newSplitter(
            Qt::Vertical,
            {newColumn({plainLabel("", tr("The frame as it is now")), m_preview}, 1), m_list},
            {1, 1}));
        connect(&frame, &models::CapturedFrame::replayChanged, this, [this] {
            if (!frame.changes().empty())
                emit raiseRequested();
        });
    }

    QString curl() const override {
        return session.link().curl({session.root() + "FD/Experiments/List.xml"});
    }

private:
    void refresh() override {
        m_undo->setEnabled(!frame.changes().empty());
        m_reset->setEnabled(!frame.changes().empty());
        if (frame.changes().empty())
            return showNotice(
                {tr("Try a guess in the replay, without touching the program: edit a shader, "
                    "double-click a value in Pipeline or Uniforms, or right-click a draw to switch "
                    "it off.")});
        std::vector<Card> cards;
        std::ranges::transform(frame.changes(), std::back_inserter(cards), cardOfChange);
        showContent(tr("%1 in effect").arg(cards.size()));
        m_list->setCards(std::move(cards));
        m_preview->showNotice({tr("Replaying…")});
        lane().get(
            {session.root() + "FC/Replayed.png", tr("Replaying")}, connection::readPicture,
            [this](const QImage& image) {
                m_canvas->setImage(image);
                m_preview->showContent();
            },
            [this](const connection::Failure& failure) {
                m_preview->showFailure(failure, [this] { invalidate(); });
            });
    }

    void undo() {
        const Card* card = m_list->currentCard();
        frame.experiment(card ? connection::withArgument("Undo", "id", card->key) : "Undo");
    }

    QPushButton* m_undo =
        newButton("undo", tr("Undo"), tr("Take back the chosen change, or else the newest"),
                  [this] { undo(); });
    QPushButton* m_reset =
        newButton("undoAll", tr("Undo all"), tr("Replay the frame as it was captured"),
                  [this] { frame.experiment("Reset"); });
    Pane* m_preview = new Pane;
    ImageCanvas* m_canvas = named("preview", new ImageCanvas);
    CardList* m_list = new CardList("changes");
};

} // namespace

View* newChangesView(models::Session& session) {
    return new ChangesView(session);
}

} // namespace stillframe::client::views
