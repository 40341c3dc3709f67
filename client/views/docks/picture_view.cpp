// The selected draw's targets, as it leaves them, and what it reads.
#include "client/models/pixel_inputs.h"
#include "client/views/view.h"
#include "client/views/widgets/image_viewer.h"
#include "client/views/widgets/use_strip.h"

namespace stillframe::client::views {
namespace {

using Kind = ImageSource::Kind;

QString colourSlot(int output) {
    return output == 0 ? "color" : QString("color%1").arg(output);
}

class PictureView : public View {
public:
    explicit PictureView(models::Session& owner) : View(owner, Follows::Draw) {
        m_target->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_target->setMinimumContentsLength(12);
        listTargets();
        QSplitter* both = newSplitter(Qt::Horizontal, {m_viewer, m_uses}, {4, 1});
        both->setCollapsible(1, true);
        both->setStretchFactor(1, 0);
        m_uses->setMinimumWidth(20 * fontMetrics().averageCharWidth());
        setContent(both);
        m_uses->listed = [this] {
            listTargets();
            showDepthIfAlone();
        };
        m_uses->chosen = [this](const UseStrip::Use& use) {
            m_input = use.isTarget ? "" : use.id;
            if (use.isTarget)
                m_wanted = use.slot == "color0" ? "color" : use.slot;
            showPicture();
        };
        m_viewer->fallBack = [this](const ImageSource& lacking) {
            if (lacking.kind != Kind::Target || lacking.id == "color" ||
                lacking.draw != frame.selected())
                return false;
            m_viewer->showImage({Kind::Target, "color", lacking.draw});
            return true;
        };
        connect(m_target, &QComboBox::activated, this, [this] {
            m_wanted = m_target->currentData().toString();
            m_input.clear();
            m_uses->setCurrentRow(-1);
            showPicture();
        });
        connect(m_viewer, &ImageViewer::arrived, this, [this](QSize size) {
            m_size = size;
            markPixel();
            listTargets();
        });
        connect(m_viewer, &ImageViewer::picked, this, &PictureView::pick);
        connect(m_viewer, &ImageViewer::menuOpening, this, &PictureView::offerReduction);
        connect(&session.focus(), &models::Focus::pixelChanged, this, &PictureView::followPixel);
        connect(&frame, &models::CapturedFrame::resourcesChanged, this, [this] {
            if (inSight())
                m_uses->refresh();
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
        m_uses->forget();
        m_viewer->forget();
    }

    void refresh() override {
        m_input.clear();
        m_uses->refresh();
        showPicture();
        if (m_viewer->shown().id.isEmpty())
            showContent({});
    }

    void showPicture() {
        if (m_wanted.contains('/') && m_input.empty())
            return m_viewer->showImage({Kind::Route, frame.ofFrame(m_wanted)});
        if (m_input.empty())
            return m_viewer->showImage({Kind::Target, m_wanted, frame.selected()});
        ImageSource source{Kind::Resource, toQt(m_input), frame.selected()};
        if (const protocol::Resource* one = frame.resources().find(m_input))
            std::tie(source.mips, source.layers, source.samples) =
                std::tuple(one->mips, one->layers, one->samples);
        m_viewer->showImage(source);
    }

    // It stands in for the colour already, but only as depth does it get its range and histogram.
    void showDepthIfAlone() {
        const auto has = [this](const char* slot) {
            return std::ranges::any_of(m_uses->uses(), [&](const UseStrip::Use& use) {
                return use.isTarget && use.slot.startsWith(slot);
            });
        };
        if (m_wanted.startsWith("color") && m_input.empty() && !m_viewer->hasOverlay() &&
            !has("color") && has("depth"))
            m_viewer->showImage({Kind::Target, "depth", frame.selected()});
    }

    void pick(QPoint pixel) {
        const ImageSource& shown = m_viewer->shown();
        if (shown.kind != Kind::Resource)
            return session.focus().pick({{pixel, shown.draw, shown.id.mid(5).toInt()}});
        if (const protocol::Resource* input = frame.resources().find(shown.id.toStdString()))
            if (const int writer = models::lastWriterBefore(*input, shown.draw))
                m_inputs.follow({input->id, writer, pixel});
    }

    // In a target of another size, the mark keeps its place in the scene.
    void markPixel() {
        const auto& pixel = session.focus().pixel();
        const ImageSource& shown = m_viewer->shown();
        if (pixel && shown.kind != Kind::Resource && shown.draw == pixel->draw)
            m_pickedSize = m_size;
        std::optional<QPoint> mark = pixel ? std::optional(pixel->at) : std::nullopt;
        if (mark && !m_pickedSize.isEmpty() && !m_size.isEmpty())
            mark = QPoint(int((mark->x() + 0.5) * m_size.width() / m_pickedSize.width()),
                          int((mark->y() + 0.5) * m_size.height() / m_pickedSize.height()));
        m_viewer->setMark(mark);
    }

    // A pixel that something else has picked may lie in another target.
    void followPixel() {
        const auto& pixel = session.focus().pixel();
        m_pickedSize = {};
        markPixel();
        const ImageSource& shown = m_viewer->shown();
        const bool isShown = pixel && shown.kind != Kind::Resource && shown.draw == pixel->draw &&
                             shown.id.mid(5).toInt() == pixel->output;
        if (!pixel || isShown)
            return;
        m_wanted = colourSlot(pixel->output);
        invalidate();
    }

    // A reduction keeps a pixel of the frame's last picture, so that is what must be in view.
    void offerReduction(QMenu& menu, QPoint pixel) {
        const ImageSource& shown = m_viewer->shown();
        const int last = frame.frames().empty()
                             ? frame.draws().drawCount()
                             : int(frame.frames()[frame.framePosition()].lastDraw());
        const bool isLast =
            shown.kind == Kind::Route || (shown.kind == Kind::Target && shown.draw == last);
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

    // The label of what is bound there; empty if it has none, or that is not known yet.
    QString labelAt(const QString& slot) const {
        const auto use = std::ranges::find(m_uses->uses(), slot == "color" ? "color0" : slot,
                                           &UseStrip::Use::slot);
        const protocol::Resource* target =
            use == m_uses->uses().end() ? nullptr : frame.resources().find(use->id);
        return target ? toQt(target->label) : "";
    }

    // It names the draw that is shown, which may not yet be the one selected.
    QString subject() const {
        const ImageSource& shown = m_viewer->shown();
        if (shown.id.startsWith("FC/Presented.png"))
            return tr("What the program showed");
        if (shown.kind == Kind::Route)
            return tr("Red where the replay differs from what the program showed");
        if (shown.kind == Kind::Resource)
            return tr("%1, which draw %2 reads")
                .arg(frame.resources().titleOf(shown.id.toStdString()),
                     QString::number(shown.draw));
        if (shown.draw == 0)
            return tr("At the start of the frame");
        return tr("After draw %1, %2")
            .arg(shown.draw)
            .arg(toQt(frame.draws().draw(shown.draw).call));
    }

    void listTargets() {
        const ImageSource& shown = m_viewer->shown();
        const QString current =
            shown.kind == Kind::Target && !shown.id.isEmpty() ? shown.id : m_wanted;
        QStringList places{"color"};
        for (const UseStrip::Use& use : m_uses->uses())
            if (use.isTarget && use.slot.mid(5).toInt() > 0)
                places << use.slot;
        if (current.startsWith("color") && !places.contains(current))
            places << current;
        m_target->clear();
        for (const QString& slot : places) {
            const QString plain = slot == "color" ? tr("Colour") : tr("Colour %1").arg(slot.mid(5));
            m_target->addItem(labelAt(slot).isEmpty() ? plain : labelAt(slot), slot);
        }
        m_target->addItem(tr("Depth"), "depth");
        m_target->addItem(tr("Stencil"), "stencil");
        m_target->addItem(tr("As presented"), "FC/Presented.png");
        m_target->addItem(tr("Replay errors"), "FC/Difference.png");
        m_target->setCurrentIndex(m_target->findData(current));
        if (!shown.id.isEmpty())
            showContent(subject() +
                        (m_size.isEmpty()
                             ? ""
                             : QString(", %1 × %2").arg(m_size.width()).arg(m_size.height())));
    }

    QString m_wanted = "color"; // it stays so over draws that lack it
    std::string m_input;        // shown in its place
    QSize m_size;
    QSize m_pickedSize; // of the target that the pixel is of, once that has been shown
    models::PixelInputs m_inputs{session};
    QComboBox* m_target = newChoice("target", {});
    UseStrip* m_uses = new UseStrip(session);
    ImageViewer* m_viewer = new ImageViewer(session, lane(), {labelled(tr("Show"), m_target)});
};

} // namespace

View* newPictureView(models::Session& session) {
    return new PictureView(session);
}

} // namespace stillframe::client::views
