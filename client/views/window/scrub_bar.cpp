#include "client/views/widgets/controls.h"
#include "client/views/widgets/icons.h"
#include "client/views/widgets/theme.h"
#include "client/views/window/bars.h"

#include <QBoxLayout>
#include <QKeySequence>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QPixmap>
#include <QShortcut>
#include <QSlider>
#include <QtMath>
#include <utility>

namespace stillframe::client::views {
namespace {

// A slider whose groove shows the passes, each draw's cost, and the uses of a resource.
class Scrubber : public QSlider {
public:
    explicit Scrubber(models::Session& session)
        : QSlider(Qt::Horizontal), m_frame(session.frame()), m_focus(session.focus()) {
        setObjectName("scrubber");
        setAccessibleName(tr("Selected draw"));
        setToolTip(
            tr("Drag through the frame. Bands are passes, and after profiling, orange is time."));
        setFixedHeight(2 * fontMetrics().height() + 4);
        const auto redraw = [this] {
            m_groove = {};
            update();
        };
        connect(&m_frame, &models::CapturedFrame::changed, this, redraw);
        connect(&m_frame.profile(), &models::Profile::changed, this, redraw);
        connect(&m_focus, &models::Focus::usesChanged, this, redraw);
    }

private:
    static constexpr int margin = 5;

    // A draw's stretch ends at its own position, where the handle stands after it.
    double xOf(int draw) const {
        return margin + double(width() - 2 * margin) * draw / std::max(1, maximum());
    }
    double drawAt(double x) const { return (x - margin) / (width() - 2 * margin) * maximum(); }
    QRectF stretchOf(int first, int last, double top, double height) const {
        return {xOf(first - 1), top, std::max(1.0, xOf(last) - xOf(first - 1)), height};
    }

    void paintPasses(QPainter& painter) const {
        bool shaded = true;
        painter.setPen(colourOf(Tone::Plain));
        for (const protocol::Pass& pass : m_frame.draws().outline().passes) {
            const auto [first, last] = models::rangeOf(pass);
            const QRectF band = stretchOf(first, last, 0, height());
            painter.fillRect(band,
                             washOf(std::exchange(shaded, !shaded) ? Tone::Accent : Tone::Dim));
            if (band.width() > 50)
                painter.drawText(band.adjusted(5, 1, 0, 0), Qt::AlignTop,
                                 fontMetrics().elidedText(toQt(pass.name).simplified(),
                                                          Qt::ElideRight, int(band.width()) - 10));
        }
    }

    // Where draws share a column of pixels, it shows their sum.
    void paintCosts(QPainter& painter) const {
        const int perBar = maximum() / width() + 1;
        const auto timeFrom = [&](int first) {
            return m_frame.profile().timeOf(first, std::min(first + perBar - 1, maximum()));
        };
        double most = 0;
        for (int first = 1; first <= maximum(); first += perBar)
            most = std::max(most, timeFrom(first));
        for (int first = 1; first <= maximum() && most > 0; first += perBar) {
            const double bar = timeFrom(first) / most * height() / 2;
            painter.fillRect(
                stretchOf(first, std::min(first + perBar - 1, maximum()), height() - bar, bar),
                QColor(0xe8, 0x8a, 0x1a));
        }
    }

    void paintUses(QPainter& painter, const std::vector<std::uint32_t>& draws, Tone tone,
                   int top) const {
        double painted = -1;
        for (const int draw : draws) {
            if (const QRectF mark = stretchOf(draw, draw, top, 4); mark.right() > painted + 1) {
                painter.fillRect(mark.adjusted(-0.5, 0, 0.5, 0), colourOf(tone));
                painted = mark.right();
            }
        }
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        if (m_groove.size() != size() * devicePixelRatioF() ||
            std::exchange(m_dark, isDarkTheme()) != isDarkTheme()) {
            m_groove = QPixmap(size() * devicePixelRatioF());
            m_groove.setDevicePixelRatio(devicePixelRatioF());
            m_groove.fill(palette().color(QPalette::Base));
            QPainter groove(&m_groove);
            groove.setFont(font());
            paintPasses(groove);
            paintCosts(groove);
            paintUses(groove, m_focus.uses().reads, Tone::Good, height() - 9);
            paintUses(groove, m_focus.uses().writes, Tone::Bad, height() - 4);
        }
        QPainter painter(this);
        painter.drawPixmap(0, 0, m_groove);
        painter.setPen(hasFocus() ? colourOf(Tone::Accent) : washOf(Tone::Plain));
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(palette().color(QPalette::Base));
        painter.setBrush(colourOf(Tone::Accent));
        if (isEnabled())
            painter.drawRoundedRect(QRectF(xOf(value()) - 4, 0, 8, height()), 3, 3);
    }

    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override {
        setValue(qCeil(drawAt(event->position().x())));
    }

    models::CapturedFrame& m_frame;
    const models::Focus& m_focus;
    QPixmap m_groove;
    bool m_dark = false;
};

class ScrubBar : public QWidget {
public:
    explicit ScrubBar(models::Session& session)
        : m_frame(session.frame()), m_scrubber(new Scrubber(session)) {
        layOutRow(this, {m_previous, m_next, m_scrubber, labelled(tr("Draw"), m_number), m_count},
                  2);
        layout()->setContentsMargins(4, 2, 4, 0);
        connect(m_scrubber, &QSlider::valueChanged, &m_frame, &models::CapturedFrame::select);
        connect(m_number, &QSpinBox::valueChanged, &m_frame, &models::CapturedFrame::select);
        connect(&m_frame, &models::CapturedFrame::selectionChanged, this, &ScrubBar::follow);
        connect(&m_frame, &models::CapturedFrame::captureChanged, this, &ScrubBar::follow);
        follow();
    }

private:
    QPushButton* stepButton(const char* name, const QString& text, Qt::Key key, int step) {
        QPushButton* button = newButton(
            name, {},
            text + " (" + QKeySequence(Qt::ALT | key).toString(QKeySequence::NativeText) + ')',
            [this, step] { m_frame.select(m_frame.selected() + step); });
        button->setIcon(iconOf(step < 0 ? Symbol::Previous : Symbol::Next));
        button->setAccessibleName(text);
        // A button's own shortcut waits for its animation, and so drops keys that repeat.
        new QShortcut(Qt::ALT | key, button, button, &QPushButton::click);
        return button;
    }

    void follow() {
        const int count = m_frame.draws().drawCount();
        const QSignalBlocker quiet[] = {QSignalBlocker(m_scrubber), QSignalBlocker(m_number)};
        if (m_number->maximum() != count) {
            m_number->setMaximum(count);
            m_count->setText(tr("of %1").arg(count));
        }
        m_number->setValue(m_frame.selected());
        m_scrubber->setRange(0, count);
        m_scrubber->setPageStep(std::max(1, count / 10));
        m_scrubber->setValue(m_frame.selected());
        m_previous->setEnabled(m_frame.selected() > 0);
        m_next->setEnabled(m_frame.selected() < count);
        setEnabled(count > 0);
    }

    models::CapturedFrame& m_frame;
    Scrubber* m_scrubber;
    QPushButton* m_previous = stepButton("previous", tr("Previous draw"), Qt::Key_Left, -1);
    QPushButton* m_next = stepButton("next", tr("Next draw"), Qt::Key_Right, 1);
    QSpinBox* m_number = newCount("drawNumber", 0);
    QLabel* m_count = plainLabel("drawCount");
};

} // namespace

QWidget* newScrubBar(models::Session& session) {
    return new ScrubBar(session);
}

} // namespace stillframe::client::views
