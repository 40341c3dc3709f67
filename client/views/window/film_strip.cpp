#include "client/connection/replies.h"
#include "client/models/plain_text.h"
#include "client/views/widgets/controls.h"
#include "client/views/widgets/theme.h"
#include "client/views/window/bars.h"
#include "protocol/forms/frame_forms.h"

#include <QListWidget>
#include <QScrollBar>

namespace stillframe::client::views {
namespace {

using models::CapturedFrame;

constexpr int askedRole = Qt::UserRole;

// Its pictures are those that the program showed, which take no replay.
class FilmStrip : public QListWidget {
public:
    explicit FilmStrip(models::Session& session)
        : m_session(session), m_frame(session.frame()), m_lane(session.link()) {
        const int line = fontMetrics().height();
        setObjectName("filmStrip");
        setAccessibleName(tr("Frames"));
        setViewMode(IconMode);
        setFlow(LeftToRight);
        setWrapping(false);
        setMovement(Static);
        setUniformItemSizes(true);
        setHorizontalScrollMode(ScrollPerPixel);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setIconSize({6 * line, 4 * line});
        setGridSize({8 * line, 7 * line - line / 2});
        setFixedHeight(gridSize().height() + horizontalScrollBar()->sizeHint().height() +
                       2 * frameWidth());

        connect(&m_frame, &CapturedFrame::captureChanged, this, &FilmStrip::fill);
        connect(&m_frame, &CapturedFrame::frameChanged, this, &FilmStrip::follow);
        connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
            if (row >= 0)
                m_frame.selectFrame(row);
        });
        connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, &FilmStrip::fetchNext);
        hide();
    }

private:
    void fill() {
        m_lane.cancel();
        const QSignalBlocker quiet(this);
        clear();
        setVisible(m_frame.isOpen() && m_frame.frameNumber() != 0);
        if (isHidden())
            return;
        QPixmap blank(iconSize());
        blank.fill(washOf(Tone::Dim));
        for (const protocol::ListedFrame& frame : m_frame.frames()) {
            const QString remark = toQt(protocol::remarkOn(frame));
            const QString time =
                frame.milliseconds ? models::millisecondsText(*frame.milliseconds) : "";
            auto* item =
                new QListWidgetItem(blank,
                                    QString("%1\n%2")
                                        .arg(frame.number)
                                        .arg(remark.isEmpty() ? time : remark.section(':', 0, 0)),
                                    this);
            item->setSizeHint(gridSize());
            item->setData(askedRole, !frame.hasPicture);
            item->setToolTip(models::plainToolTip(
                tr("Frame %1: %2 and %3. %4\n%5")
                    .arg(frame.number)
                    .arg(models::counted(qint64(frame.calls), tr("call")),
                         models::counted(frame.draws, tr("draw")), time, remark)
                    .trimmed()));
            if (!remark.isEmpty())
                item->setForeground(colourOf(Tone::Bad));
        }
        follow();
    }

    void follow() {
        if (count() == 0)
            return;
        setCurrentRow(int(m_frame.framePosition()));
        scrollToItem(currentItem());
        fetchNext();
    }

    void resizeEvent(QResizeEvent* event) override {
        QListWidget::resizeEvent(event);
        follow();
    }

    void fetchNext() {
        for (int row = 0; row < count() && !m_lane.busy(); ++row) {
            QListWidgetItem* one = item(row);
            if (one->data(askedRole).toBool() ||
                !viewport()->rect().intersects(visualItemRect(one)))
                continue;
            one->setData(askedRole, true);
            const QSize pixels = iconSize() * devicePixelRatioF();
            m_lane.get(
                {connection::withArguments(m_session.root() + "FC/Presented.png",
                                           {{"frame", qint64(m_frame.frames()[row].number)},
                                            {"width", pixels.width()},
                                            {"height", pixels.height()}})},
                connection::readPicture,
                [this, one](const QImage& picture) {
                    one->setIcon(QPixmap::fromImage(picture));
                    fetchNext();
                },
                [this](const connection::Failure&) { fetchNext(); });
        }
    }

    models::Session& m_session;
    CapturedFrame& m_frame;
    connection::RequestLane m_lane;
};

} // namespace

QWidget* newFilmStrip(models::Session& session) {
    return new FilmStrip(session);
}

} // namespace stillframe::client::views
