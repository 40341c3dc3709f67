#include "client/views/widgets/image_canvas.h"

#include <QApplication>
#include <QPainter>
#include <QPen>
#include <QPushButton>
#include <QtMath>
#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::client::views {

ImageCanvas::ImageCanvas() {
    setObjectName("canvas");
    setMinimumSize(100, 80);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void ImageCanvas::setImage(const QImage& image) {
    if (std::exchange(m_image, image).size() != image.size()) {
        m_hovered.reset();
        fit();
    }
    update();
}

void ImageCanvas::setWipe(const QImage& other, double share) {
    m_other = other;
    m_wipe = share;
    update();
}

void ImageCanvas::setMark(std::optional<QPoint> pixel) {
    m_mark = pixel;
    update();
}

void ImageCanvas::fit() {
    m_zoom.reset();
    moveTo(QRectF(m_image.rect()).center());
    emit zoomChanged();
}

void ImageCanvas::setZoom(double zoom) {
    zoomAbout(QRectF(rect()).center(), zoom);
}

double ImageCanvas::zoom() const {
    if (m_zoom || m_image.isNull())
        return m_zoom.value_or(1);
    const double fit = devicePixelRatioF() *
                       std::min(1.0 * width() / m_image.width(), 1.0 * height() / m_image.height());
    // A small picture grows by whole screen pixels, so that each of its own stays square.
    return fit < 2 ? fit : std::floor(fit);
}

QPointF ImageCanvas::placeOf(QPointF pixel) const {
    return QRectF(rect()).center() + (pixel - m_centre) * scale();
}

QPointF ImageCanvas::positionAt(QPointF place) const {
    return m_centre + (place - QRectF(rect()).center()) / scale();
}

std::optional<QPoint> ImageCanvas::pixelAt(QPointF place) const {
    const QPointF position = positionAt(place);
    const QPoint pixel(qFloor(position.x()), qFloor(position.y()));
    return m_image.rect().contains(pixel) ? std::optional(pixel) : std::nullopt;
}

void ImageCanvas::zoomAbout(QPointF place, double zoom) {
    const QPointF held = positionAt(place);
    m_zoom = std::clamp(zoom, 1.0 / 64, 256.0);
    moveTo(m_centre + held - positionAt(place));
    emit zoomChanged();
}

// The picture cannot be pushed out of sight.
void ImageCanvas::moveTo(QPointF centre) {
    m_centre = {std::clamp<double>(centre.x(), 0, m_image.width()),
                std::clamp<double>(centre.y(), 0, m_image.height())};
    update();
}

void ImageCanvas::paintImage(QPainter& painter, const QImage& image) const {
    const QRect seen =
        QRectF(positionAt({}), positionAt(QRectF(rect()).bottomRight())).toAlignedRect() &
        image.rect();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom() < 2 && zoom() != 1);
    painter.drawImage(QRectF(placeOf(seen.topLeft()), QSizeF(seen.size()) * scale()), image, seen);
}

// In a top corner, away from the pointer.
void ImageCanvas::paintMagnifier(QPainter& painter, QPoint pixel) const {
    constexpr int reach = 5;
    constexpr int cell = 9;
    constexpr int side = (2 * reach + 1) * cell;
    if (scale() >= cell || width() < 3 * side || height() < side + 8)
        return;
    const QRect area(placeOf(pixel).x() < width() / 2.0 ? width() - side - 4 : 4, 4, side, side);
    const bool wiped = !m_other.isNull() && pixel.x() >= m_wipe * m_image.width();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    painter.drawImage(
        area, (wiped ? m_other : m_image)
                  .copy(pixel.x() - reach, pixel.y() - reach, 2 * reach + 1, 2 * reach + 1));
    const QRect middle(area.topLeft() + QPoint(reach, reach) * cell, QSize(cell, cell));
    for (const auto& [colour, out] : {std::pair(Qt::black, 2), std::pair(Qt::white, 1)}) {
        painter.setPen(colour);
        for (const QRect& box : {area, middle})
            painter.drawRect(box.adjusted(-out, -out, out - 1, out - 1));
    }
}

void ImageCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x30, 0x32, 0x36));
    paintImage(painter, m_image);
    if (!m_other.isNull() && m_other.size() == m_image.size()) {
        const int edge = qRound(placeOf({m_wipe * m_image.width(), 0}).x());
        painter.setClipRect(QRect(QPoint(edge, 0), rect().bottomRight()));
        paintImage(painter, m_other);
        painter.setClipping(false);
        painter.fillRect(edge - 1, 0, 2, height(), Qt::white);
    }
    if (m_hovered)
        paintMagnifier(painter, *m_hovered);
    if (!m_mark || !m_image.rect().contains(*m_mark))
        return;
    QRectF box({}, QSizeF(1, 1) * (std::max(scale(), 7.0) + 4));
    box.moveCenter(placeOf(*m_mark + QPointF(0.5, 0.5)));
    for (const auto& [colour, width] : {std::pair(Qt::black, 3), std::pair(Qt::white, 1)}) {
        painter.setPen(QPen(colour, width));
        painter.drawRect(box);
    }
}

void ImageCanvas::wheelEvent(QWheelEvent* event) {
    zoomAbout(event->position(), zoom() * std::pow(2, event->angleDelta().y() / 240.0));
}

void ImageCanvas::mousePressEvent(QMouseEvent* event) {
    m_grip = event->position();
    m_dragging = false;
}

void ImageCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - m_grip;
    if (event->buttons() != Qt::NoButton &&
        (m_dragging || moved.manhattanLength() >= QApplication::startDragDistance())) {
        m_dragging = true;
        m_zoom = zoom();
        m_grip = event->position();
        moveTo(m_centre - moved / scale());
    }
    hover(pixelAt(event->position()));
}

void ImageCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto pixel = pixelAt(event->position());
        pixel && !m_dragging && event->button() == Qt::LeftButton)
        emit picked(*pixel);
}

void ImageCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPoint step(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                      int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    const QPoint next = m_mark.value_or(m_image.rect().center()) + step;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        setZoom(zoom() * (key == Qt::Key_Minus ? 0.5 : 2));
    else if (key == Qt::Key_0)
        fit();
    else if (!step.isNull() && m_image.rect().contains(next))
        emit picked(next);
    else
        QWidget::keyPressEvent(event);
}

void ImageCanvas::contextMenuEvent(QContextMenuEvent* event) {
    if (const auto pixel =
            event->reason() == QContextMenuEvent::Keyboard ? m_mark : pixelAt(event->pos()))
        emit menuWanted(*pixel, event->globalPos());
}

void ImageCanvas::hover(std::optional<QPoint> pixel) {
    if (std::exchange(m_hovered, pixel) == pixel)
        return;
    update();
    emit hoverChanged();
}

} // namespace stillframe::client::views
