// The open capture against another, or a frame against its neighbour: the first draw at which they
// part, and what differs there.
#include "client/models/comparison.h"
#include "client/views/view.h"
#include "client/views/widgets/image_canvas.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QSlider>
#include <QTreeWidget>

namespace stillframe::client::views {
namespace {

using models::Comparison;

constexpr int wipeSteps = 1000;

class CompareView : public View {
public:
    explicit CompareView(models::Session& owner)
        : View(owner, Follows::Capture), m_comparison(owner.serverExecutable()) {
        addControls({newButton("compareFile", tr("With a file…"), {}, [this] { chooseOther(); }),
                     m_previous, m_frameBefore, m_frameAfter, m_goThere});
        m_wipe->setRange(0, wipeSteps);
        m_wipe->setValue(wipeSteps / 2);
        m_wipe->setAccessibleName(tr("Wipe"));
        m_report->setHeaderLabels({tr("What differs"), "A", "B"});
        m_report->header()->setSectionResizeMode(QHeaderView::Stretch);
        m_report->setRootIsDecorated(false);
        m_report->setIndentation(8);
        wrapRows(*m_report);
        auto* pictures = new QWidget;
        layOutColumn(pictures, {new ControlBar({m_moment, m_marks}), m_canvas}, 1)
            ->addLayout(layOutRow(nullptr, {plainLabel("", "A"), m_wipe, plainLabel("", "B")}, 1));
        setContent(newSplitter(Qt::Horizontal, {pictures, m_report}, {2, 3}));
        connect(m_wipe, &QSlider::valueChanged, this, &CompareView::showPictures);
        connect(m_marks, &QCheckBox::toggled, this, &CompareView::showPictures);
        connect(m_moment, &QComboBox::activated, this, &CompareView::showPictures);
        connect(&m_comparison, &Comparison::finished, this, &CompareView::take);
        connect(&m_comparison, &Comparison::failed, this, &CompareView::fail);
        connect(&session.copies(), &models::CaptureCopies::changed, this, &CompareView::invalidate);
        connect(&frame, &models::CapturedFrame::frameChanged, this, &CompareView::invalidate);
        connect(&m_comparison, &Comparison::progressed, this, &CompareView::showProgress);
        raiseAtAlarm(protocol::Alarm::Flicker);
    }

    QString curl() const override {
        return session.link().curl({session.root() + "FC/Save.sfc"}) +
               " && stillframe diff Save.sfc " +
               (m_frames[0] != 0
                    ? QString("--frames %1,%2").arg(m_frames[0]).arg(m_frames[1])
                    : connection::shellWord(m_other.isEmpty() ? "OTHER.sfc" : m_other));
    }

private:
    void forget() override {
        m_comparison.cancel();
        m_other.clear();
        m_frames = {};
        m_drawOfA = 0;
        ++m_turn;
    }

    void refresh() override {
        m_previous->setEnabled(!session.copies().previous().isEmpty());
        m_goThere->setEnabled(m_drawOfA != 0);
        for (QPushButton* button : {m_frameBefore, m_frameAfter})
            button->setVisible(frame.frameNumber() != 0);
        m_frameBefore->setEnabled(frame.framePosition() > 0);
        m_frameAfter->setEnabled(frame.framePosition() + 1 < frame.frames().size());
        m_goThere->setText(m_drawOfA == 0
                               ? tr("Select the first draw to differ")
                               : tr("Select draw %1, the first to differ").arg(m_drawOfA));
        if (!m_other.isEmpty() || m_frames[0] != 0)
            return;
        if (frame.framePosition() > 0)
            showNotice({tr("Compare this frame with its neighbour, to find what sets it apart."),
                        tr("With the frame before"),
                        [this] { compareWithFrame(frame.framePosition() - 1); }});
        else
            showNotice({tr("Compare this capture with another, to find the first draw at which "
                           "their pictures part, and what differs there."),
                        tr("Choose a file…"), [this] { chooseOther(); }});
    }

    void chooseOther() {
        chooseFile(this, FileMode::Open, tr("Compare with"), tr("Captures (*.sfc);;All files (*)"),
                   {}, [this](const QString& file) { compareWith(file); });
    }

    void compareWith(const QString& file) {
        forget();
        m_other = file;
        compare();
    }

    void compareWithFrame(std::size_t position) {
        forget();
        m_frames = {frame.frameNumber(), qint64(frame.frames().at(position).number)};
        compare();
    }

    void showProgress(const QString& activity) {
        showNotice({activity + "…", tr("Cancel"), [this] {
                        forget();
                        refresh();
                    }});
    }

    void compare() {
        refresh();
        showProgress(tr("Replaying both"));
        session.copies().whenReady(
            [this, turn = m_turn](const QString& ours) {
                if (turn == m_turn)
                    m_comparison.start({ours, m_frames[0]},
                                       {m_other.isEmpty() ? ours : m_other, m_frames[1]});
            },
            [this, turn = m_turn](const connection::Failure& failure) {
                if (turn == m_turn)
                    fail(failure.message);
            });
    }

    void fail(const QString& message) {
        showNotice({message, tr("Choose a file…"), [this] { chooseOther(); }});
    }

    void showPictures() {
        const auto& [a, b, marked] =
            m_moment->currentIndex() == 1 ? m_result.pictures : m_result.finalPictures;
        m_marks->setEnabled(!marked.isNull());
        const bool marks = m_marks->isEnabled() && m_marks->isChecked();
        const double share = double(m_wipe->value()) / wipeSteps;
        // Pictures of two sizes cannot be overlaid, so the slider then switches between them.
        const QImage& whole = a.size() != b.size() && share < 0.5 ? b : a;
        m_canvas->setImage(marks ? marked : whole);
        m_canvas->setWipe(marks ? QImage() : b, share);
        m_wipe->setEnabled(!marks);
    }

    void listDifferences() {
        m_report->clear();
        QFont bold = font();
        bold.setBold(true);
        const auto addHeading = [&](const QString& title) {
            auto* heading = new QTreeWidgetItem(m_report, {title});
            heading->setFont(0, bold);
            heading->setFirstColumnSpanned(true);
            return heading;
        };
        const auto& pixels = m_result.differingPixels;
        addHeading(
            pixels
                ? tr("The final pictures differ in %1").arg(models::counted(*pixels, tr("pixel")))
                : tr("The final pictures cannot be compared"));
        for (const Comparison::Section& section : m_result.sections) {
            QTreeWidgetItem* heading = addHeading(section.title);
            for (const auto& [what, inA, inB] : section.rows) {
                auto* row =
                    new QTreeWidgetItem(heading, {frame.resources().withLabels(what), inA, inB});
                row->setFirstColumnSpanned(inA.isEmpty() && inB.isEmpty());
            }
        }
        m_report->expandAll();
    }

    void take(const Comparison::Result& result) {
        const QString other = session.copies().isCopy(m_other) ? tr("the previous capture")
                                                               : QFileInfo(m_other).fileName();
        m_result = result;
        m_moment->clear();
        m_moment->addItem(tr("At the end"));
        if (!result.pictures[0].isNull())
            m_moment->addItem(tr("At the first difference"));
        showPictures();
        listDifferences();
        m_drawOfA = result.drawOfA;
        showContent(m_other.isEmpty()
                        ? tr("A is frame %1, and B is frame %2").arg(m_frames[0]).arg(m_frames[1])
                        : tr("A is this capture as it was taken, and B is %1").arg(other));
        refresh();
    }

    Comparison m_comparison;
    QString m_other;
    std::array<qint64, 2> m_frames{}; // of A and B, if they are frames of this capture
    int m_drawOfA = 0;
    int m_turn = 0;
    QPushButton* m_previous = newButton("comparePrevious", tr("With the previous capture"),
                                        tr("The one that was open before this one"), [this] {
                                            compareWith(QString(session.copies().previous()));
                                        });
    QPushButton* m_frameBefore = newButton("compareFrameBefore", tr("With the frame before"), {},
                                           [this] { compareWithFrame(frame.framePosition() - 1); });
    QPushButton* m_frameAfter = newButton("compareFrameAfter", tr("With the frame after"), {},
                                          [this] { compareWithFrame(frame.framePosition() + 1); });
    QPushButton* m_goThere =
        newButton("goToDifference", {}, {}, [this] { frame.select(m_drawOfA); });
    Comparison::Result m_result;
    QComboBox* m_moment = newChoice("comparedMoment", {});
    QCheckBox* m_marks = named("markDifferences", new QCheckBox(tr("Red where they differ")));
    ImageCanvas* m_canvas = named("compared", new ImageCanvas);
    QSlider* m_wipe = named("wipe", new QSlider(Qt::Horizontal));
    QTreeWidget* m_report = named("differences", new QTreeWidget);
};

} // namespace

View* newCompareView(models::Session& session) {
    return new CompareView(session);
}

} // namespace stillframe::client::views
