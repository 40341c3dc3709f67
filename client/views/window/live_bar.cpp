#include "client/models/live_program.h"
#include "client/models/plain_text.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/object_chart.h"
#include "client/views/widgets/time_strip.h"
#include "client/views/window/bars.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace stillframe::client::views {
namespace {

using models::LiveProgram;
using models::Session;

constexpr int lowestProposedLimit = 50; // milliseconds

class LiveBar : public QWidget {
public:
    explicit LiveBar(Session& session) : m_session(session), m_live(session) {
        const int side = 8 * fontMetrics().height();
        m_picture->setFixedSize(side * 16 / 9, side);
        m_picture->setAlignment(Qt::AlignCenter);
        setFixedHeight(side + 6);
        setUpControls();
        auto* controls = new ControlBar({m_looksBack, m_kept, m_onFlicker, m_onSlow, m_limit,
                                         m_save, labelled(tr("Frames in a capture"), m_captured)});
        layOutRow(this, {m_picture, newColumn({m_summary, m_strip, controls}, 1), m_objects}, 1)
            ->setContentsMargins(4, 2, 4, 2);

        connect(&m_live, &LiveProgram::timesChanged, this, &LiveBar::showTimes);
        connect(&m_live, &LiveProgram::objectsChanged, this,
                [this] { m_objects->setCounts(m_live.objects()); });
        m_objects->hide();
        connect(&m_live, &LiveProgram::pictureChanged, this, &LiveBar::showPicture);
        connect(&m_live, &LiveProgram::ruleChanged, this, &LiveBar::showRule);
        connect(&session, &Session::changed, this, &LiveBar::follow);
        connect(&session, &Session::commandsChanged, this, &LiveBar::follow);
        showRule();
        follow();
    }

private:
    void setUpControls() {
        m_looksBack->setToolTip(
            tr("Keep recording, so that frames can be saved after you have seen "
               "a fault in them. F12 in the program's window then does that"));
        m_onFlicker->setToolTip(tr("At the next picture that is unlike both its neighbours"));
        m_onSlow->setToolTip(tr("At the next frame that takes longer"));
        m_kept->setMinimum(1);
        m_kept->setValue(10);
        m_kept->setSuffix(tr(" frames"));
        m_limit->setMinimum(1);
        m_limit->setValue(m_proposedLimit);
        m_limit->setSuffix(" ms");
        m_captured->setMinimum(1);
        connect(m_captured, &QSpinBox::valueChanged, &m_session, &Session::setFramesToCapture);
        connect(m_looksBack, &QCheckBox::clicked, this,
                [this](bool on) { on ? sendRule() : m_live.changeRule({}); });
        for (QCheckBox* alarm : {m_onFlicker, m_onSlow})
            connect(alarm, &QCheckBox::clicked, this, &LiveBar::sendRule);
        for (QSpinBox* number : {m_kept, m_limit})
            connect(number, &QSpinBox::valueChanged, this, [this] {
                if (m_looksBack->isChecked())
                    sendRule();
            });
    }

    void sendRule() {
        m_live.changeRule({.frames = std::uint32_t(m_kept->value()),
                           .slowerThan = m_onSlow->isChecked() ? double(m_limit->value()) : 0,
                           .onFlicker = m_onFlicker->isChecked()});
    }

    void follow() {
        const bool runs =
            m_session.state() == Session::State::Running && m_session.offers("FrameTimes.xml");
        setVisible(runs);
        if (m_captured->value() != m_session.framesToCapture())
            m_captured->setValue(m_session.framesToCapture());
        m_live.watch(runs, m_picture->size() * devicePixelRatioF());
        m_save->setEnabled(m_live.rule().frames != 0 && m_session.acceptsCommands());
    }

    void showRule() {
        const protocol::LookBackRule& rule = m_live.rule();
        const QSignalBlocker quiet[] = {QSignalBlocker(m_kept), QSignalBlocker(m_limit)};
        m_looksBack->setChecked(rule.frames != 0);
        m_onFlicker->setChecked(rule.onFlicker);
        m_onSlow->setChecked(rule.slowerThan > 0);
        if (rule.frames != 0)
            m_kept->setValue(int(rule.frames));
        if (rule.slowerThan > 0)
            m_limit->setValue(qRound(rule.slowerThan));
        m_save->setEnabled(rule.frames != 0 && m_session.acceptsCommands());
    }

    void showTimes() {
        const std::vector<protocol::FrameTime>& times = m_live.times();
        m_strip->setTimes(times, m_live.rule().slowerThan);
        const std::optional<protocol::TimeSummary> summary = protocol::summarise(times);
        if (!summary)
            return m_summary->setText(tr("No frame has ended yet."));
        // Until the user sets one, the limit stays well above an ordinary frame.
        if (const int usual = std::max(lowestProposedLimit, qRound(2.5 * summary->median));
            m_limit->value() == m_proposedLimit && !m_onSlow->isChecked() && !m_limit->hasFocus() &&
            times.size() > 10) {
            const QSignalBlocker quiet(m_limit);
            m_limit->setValue(m_proposedLimit = usual);
        }
        m_summary->setText(tr("Frame %1. Of the last %2: median %3, 99th percentile %4, worst %5 "
                              "(frame %6)")
                               .arg(times.back().frame)
                               .arg(times.size())
                               .arg(models::millisecondsText(summary->median),
                                    models::millisecondsText(summary->percentile99),
                                    models::millisecondsText(summary->worst.milliseconds))
                               .arg(summary->worst.frame));
    }

    void showPicture() {
        if (m_live.picture().isNull())
            return m_picture->setText(tr("No picture"));
        QPixmap picture = QPixmap::fromImage(m_live.picture());
        picture.setDevicePixelRatio(devicePixelRatioF());
        m_picture->setPixmap(picture);
    }

    Session& m_session;
    LiveProgram m_live;
    int m_proposedLimit = lowestProposedLimit;
    QLabel* m_picture = plainLabel("livePicture");
    QLabel* m_summary = elidedLabel("liveTimes");
    TimeStrip* m_strip = named("timeStrip", new TimeStrip);
    ObjectChart* m_objects = new ObjectChart;
    QCheckBox* m_looksBack = named("lookBack", new QCheckBox(tr("Look back")));
    QSpinBox* m_kept = newCount("keptFrames", protocol::mostCapturedFrames);
    QCheckBox* m_onFlicker = named("onFlicker", new QCheckBox(tr("Save at a flicker")));
    QCheckBox* m_onSlow = named("onSlow", new QCheckBox(tr("Save at a frame over")));
    QSpinBox* m_limit = newCount("slowLimit", 100'000);
    QPushButton* m_save =
        newButton("saveLast", tr("Save them now"), tr("Make a capture of the frames just gone by"),
                  [this] { m_session.saveLastFrames(); });
    QSpinBox* m_captured = newCount("framesToCapture", protocol::mostCapturedFrames);
};

} // namespace

QWidget* newLiveBar(Session& session) {
    return new LiveBar(session);
}

} // namespace stillframe::client::views
