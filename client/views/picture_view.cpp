// The picture after the selected draw, with the controls that step through the frame.
#include "client/models/captured_frame.h"
#include "client/views/frame_views.h"
#include "client/views/labels.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QSlider>
#include <cmath>

namespace stillframe::client::views {
namespace {

using models::CapturedFrame;

class Canvas : public QWidget {
public:
    explicit Canvas(const CapturedFrame& frame) : m_frame(frame) { setMinimumSize(160, 120); }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), QColor(0x30, 0x32, 0x36));
        const QImage& image = m_frame.picture().image;
        if (image.isNull()) {
            painter.setPen(QColor(0xe0, 0xe0, 0xe0));
            painter.drawText(rect().adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap,
                             explanation());
            return;
        }
        // A small picture grows by whole screen pixels, so that each of its own stays square.
        const double ratio = devicePixelRatioF();
        const double fit =
            ratio * std::min(1.0 * width() / image.width(), 1.0 * height() / image.height());
        QRectF target({}, QSizeF(image.size()) * (fit < 1 ? fit : std::floor(fit)) / ratio);
        target.moveCenter(QRectF(rect()).center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, fit < 1);
        painter.drawImage(target, image);
    }

    QString explanation() const {
        if (!m_frame.picture().problem.isEmpty())
            return m_frame.picture().problem;
        if (!m_frame.activity().isEmpty())
            return m_frame.activity() + "…";
        return m_frame.isOpen() ? tr("Choose a draw to see its picture.")
                                : tr("Press Capture to hold a frame and step through its draws.");
    }

    const CapturedFrame& m_frame;
};

class PictureView : public QWidget {
public:
    explicit PictureView(CapturedFrame& frame) : m_frame(frame) {
        auto* controls = new QHBoxLayout;
        controls->addWidget(m_previous);
        controls->addWidget(m_scrubber, 1);
        controls->addWidget(m_next);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(m_canvas, 1);
        layout->addWidget(m_caption);
        layout->addLayout(controls);
        m_caption->setAlignment(Qt::AlignCenter);
        m_scrubber->setAccessibleName(tr("Selected draw"));

        connect(m_scrubber, &QSlider::valueChanged, &frame, &CapturedFrame::select);
        connect(&frame, &CapturedFrame::selectionChanged, this, &PictureView::refresh);
        connect(&frame, &CapturedFrame::pictureChanged, this, &PictureView::refresh);
        connect(&frame, &CapturedFrame::changed, this, &PictureView::refresh);
        refresh();
    }

private:
    QPushButton* stepButton(const char* name, const QString& text, Qt::Key key, int step) {
        auto* button = named(name, new QPushButton(text));
        button->setShortcut(Qt::ALT | key);
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
        connect(button, &QPushButton::clicked, this,
                [this, step] { m_frame.select(m_frame.selected() + step); });
        return button;
    }

    void refresh() {
        const int count = m_frame.draws().drawCount();
        const QSignalBlocker quiet(m_scrubber);
        m_scrubber->setRange(0, count);
        m_scrubber->setPageStep(std::max(1, count / 10));
        m_scrubber->setValue(m_frame.selected());
        m_scrubber->setEnabled(count > 0);
        m_previous->setEnabled(m_frame.selected() > 0);
        m_next->setEnabled(m_frame.selected() < count);
        m_caption->setText(caption());
        m_canvas->update();
    }

    // It names the draw that is shown, which may not yet be the one selected.
    QString caption() const {
        const CapturedFrame::Picture& picture = m_frame.picture();
        if (picture.image.isNull())
            return " ";
        const QString place = picture.draw == 0
                                  ? tr("At the start of the frame")
                                  : tr("After draw %1 of %2: %3")
                                        .arg(picture.draw)
                                        .arg(m_frame.draws().drawCount())
                                        .arg(m_frame.draws().callOfDraw(picture.draw));
        return place + tr("  (%1 × %2)").arg(picture.image.width()).arg(picture.image.height());
    }

    CapturedFrame& m_frame;
    Canvas* m_canvas = named("canvas", new Canvas(m_frame));
    QLabel* m_caption = wrappedLabel("caption");
    QPushButton* m_previous = stepButton("previous", tr("Previous draw"), Qt::Key_Left, -1);
    QPushButton* m_next = stepButton("next", tr("Next draw"), Qt::Key_Right, 1);
    QSlider* m_scrubber = named("scrubber", new QSlider(Qt::Horizontal));
};

} // namespace

QWidget* newPictureView(CapturedFrame& frame) {
    return new PictureView(frame);
}

} // namespace stillframe::client::views
