// The open capture against another, or a frame against its neighbour: the first draw at which they
// part, and what differs there.
#include "client/models/comparison.h"
#include "client/views/view.h"
#include "client/views/widgets/image_canvas.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace stillframe::client::views {
namespace {

using models::Comparison;

class CompareView : public View {
public:
    explicit CompareView(models::Session& owner)
        : View(owner, Follows::Capture), m_comparison(owner.serverExecutable()) {
        addControls(
            {newButton("compareFile", tr("Compare with a file…"), {}, [this] { chooseOther(); }),
             m_previous, m_frameBefore, m_frameAfter, m_goThere});
        auto* pictures = new QWidget;
        auto* row = new QHBoxLayout(pictures);
        row->setContentsMargins({});
        for (std::size_t at = 0; at < m_canvases.size(); ++at) {
            m_titles[at] = elidedLabel("");
            m_canvases[at] = named(QString("compared%1").arg(at), new ImageCanvas);
            row->addWidget(newColumn({m_titles[at], m_canvases[at]}, 1), 1);
        }
        setContent(newSplitter(Qt::Vertical, {pictures, m_report}, {2, 3}));
        connect(&m_comparison, &Comparison::finished, this, &CompareView::take);
        connect(&m_comparison, &Comparison::failed, this, &CompareView::fail);
        connect(&session.copies(), &models::CaptureCopies::changed, this, &CompareView::invalidate);
        connect(&frame, &models::CapturedFrame::frameChanged, this, &CompareView::invalidate);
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
        if (m_other.isEmpty() && m_frames[0] == 0)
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

    void compare() {
        refresh();
        showNotice({tr("Replaying both…"), tr("Cancel"), [this] {
                        forget();
                        refresh();
                    }});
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

    void take(const Comparison::Result& result) {
        const QString other = session.copies().isCopy(m_other) ? tr("the previous capture")
                                                               : QFileInfo(m_other).fileName();
        const auto moment = [](int draw) {
            return draw == 0 ? tr("at the end") : tr("after draw %1").arg(draw);
        };
        m_titles[0]->setText("A, " + moment(result.drawOfA));
        m_titles[1]->setText("B, " + moment(result.drawOfB));
        m_titles[2]->setText(result.pictures[2].isNull() ? tr("They cannot be overlaid")
                                                         : tr("Red where they differ"));
        for (std::size_t at = 0; at < m_canvases.size(); ++at)
            m_canvases[at]->setImage(result.pictures[at]);
        // The names of the temporary copies would mean nothing to the user.
        QString report =
            QString(result.report).replace(session.copies().newest(), tr("this capture"));
        m_report->setPlainText(m_other.isEmpty() ? report : report.replace(m_other, other));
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
    QPushButton* m_previous = newButton("comparePrevious", tr("Compare with the previous capture"),
                                        tr("The one that was open before this one"), [this] {
                                            compareWith(QString(session.copies().previous()));
                                        });
    QPushButton* m_frameBefore =
        newButton("compareFrameBefore", tr("Compare with the frame before"), {},
                  [this] { compareWithFrame(frame.framePosition() - 1); });
    QPushButton* m_frameAfter =
        newButton("compareFrameAfter", tr("Compare with the frame after"), {},
                  [this] { compareWithFrame(frame.framePosition() + 1); });
    QPushButton* m_goThere = newButton("goToDifference", tr("Select that draw"),
                                       tr("The first at which the pictures differ"),
                                       [this] { frame.select(m_drawOfA); });
    std::array<QLabel*, 3> m_titles{};
    std::array<ImageCanvas*, 3> m_canvases{};
    QPlainTextEdit* m_report = newTextPane("differences");
};

} // namespace

View* newCompareView(models::Session& session) {
    return new CompareView(session);
}

} // namespace stillframe::client::views
