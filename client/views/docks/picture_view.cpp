// The selected draw's targets, as it leaves them.
#include "client/views/view.h"
#include "client/views/widgets/image_viewer.h"

namespace stillframe::client::views {
namespace {

// Learning which targets a draw has takes a replay, so it waits until the user opens the list.
class TargetChoice : public QComboBox {
public:
    std::function<void()> opening;
    void showPopup() override {
        opening();
        QComboBox::showPopup();
    }
};

class PictureView : public View {
public:
    explicit PictureView(models::Session& owner)
        : View(owner, Follows::Draw), m_targetLane(owner.link()) {
        m_target->addItem(tr("Colour"), "color");
        m_target->addItem(tr("Depth"), "depth");
        m_target->addItem(tr("Stencil"), "stencil");
        m_target->addItem(tr("As presented"), "FC/Presented.png");
        m_target->addItem(tr("Replay errors"), "FC/Difference.png");
        m_target->opening = [this] { listTargets(); };
        setContent(m_viewer);
        connect(m_target, &QComboBox::activated, this, &PictureView::invalidate);
        connect(m_viewer, &ImageViewer::arrived, this,
                [this](QSize size) { showContent(subject(size)); });
        connect(m_viewer, &ImageViewer::picked, this, [this](QPoint pixel) {
            const ImageSource& shown = m_viewer->shown();
            session.focus().pick({{pixel, shown.draw, shown.id.mid(5).toInt()}});
        });
        connect(m_viewer, &ImageViewer::menuOpening, this, &PictureView::offerReduction);
        connect(&session.focus(), &models::Focus::pixelChanged, this, [this] {
            const auto& pixel = session.focus().pixel();
            m_viewer->setMark(pixel ? std::optional(pixel->at) : std::nullopt);
        });
        connect(&frame, &models::CapturedFrame::captureChanged, this, [this] {
            if (frame.isOpen())
                emit raiseRequested();
        });
    }

private:
    models::Problem capturePrompt() const override {
        return {tr("The program is ready. Capture a frame to take it apart."), tr("Capture"),
                [this] { session.capture(); }};
    }

    void forget() override {
        m_targetLane.cancel();
        m_viewer->forget();
    }

    void refresh() override {
        const QString id = m_target->currentData().toString();
        const bool ofFrame = id.contains('/');
        m_viewer->showImage({ofFrame ? ImageSource::Kind::Route : ImageSource::Kind::Target,
                             ofFrame ? frame.ofFrame(id) : id, ofFrame ? 0 : frame.selected()});
        if (m_viewer->shown().id.isEmpty())
            showContent({});
    }

    // A reduction keeps a pixel of the frame's last picture, so that is what must be in view.
    void offerReduction(QMenu& menu, QPoint pixel) {
        const ImageSource& shown = m_viewer->shown();
        const int last = frame.frames().empty()
                             ? frame.draws().drawCount()
                             : int(frame.frames()[frame.framePosition()].lastDraw());
        const bool isLast = shown.kind == ImageSource::Kind::Route || shown.draw == last;
        for (const bool strips : {false, true}) {
            const QString title =
                strips ? tr("Reduce to this pixel, without names…") : tr("Reduce to this pixel…");
            QAction* action = menu.addAction(
                isLast ? title : tr("%1 (at the frame's last draw)").arg(title), this,
                [=, this] { emit session.focus().reductionWanted(pixel, strips); });
            named(strips ? "reduceAndStrip" : "reduce", action)->setEnabled(isLast);
            action->setVisible(session.offers("FC/Reduce.xml"));
        }
    }

    // It names the draw that is shown, which may not yet be the one selected.
    QString subject() const {
        const ImageSource& shown = m_viewer->shown();
        if (shown.id.startsWith("FC/Presented.png"))
            return tr("What the program showed");
        if (shown.kind == ImageSource::Kind::Route)
            return tr("Red where the replay differs from what the program showed");
        if (shown.draw == 0)
            return tr("At the start of the frame");
        return tr("After draw %1, %2")
            .arg(shown.draw)
            .arg(toQt(frame.draws().draw(shown.draw).call));
    }

    QString subject(QSize size) const {
        const QString what = subject();
        return size.isEmpty() ? what
                              : what + QString(", %1 × %2").arg(size.width()).arg(size.height());
    }

    void listTargets() {
        m_targetLane.get(
            {atDraw("FD/Pipeline/OM/Textures.xml")}, connection::readReply<protocol::StagePage>,
            [this](const protocol::StagePage& page) {
                const int before = m_target->count();
                for (const protocol::Property& property : page.stage.properties) {
                    const QString slot = toQt(property.group);
                    const int output = slot.startsWith("color") ? slot.mid(5).toInt() : 0;
                    if (output > 0 && m_target->findData(slot) < 0)
                        m_target->insertItem(m_target->findData("depth"),
                                             tr("Colour %1").arg(output), slot);
                }
                if (m_target->count() != before && m_target->view()->isVisible())
                    m_target->QComboBox::showPopup();
            },
            connection::ignoreFailure);
    }

    connection::RequestLane m_targetLane;
    TargetChoice* m_target = named("target", new TargetChoice);
    ImageViewer* m_viewer = new ImageViewer(session, lane(), {labelled(tr("Show"), m_target)});
};

} // namespace

View* newPictureView(models::Session& session) {
    return new PictureView(session);
}

} // namespace stillframe::client::views
