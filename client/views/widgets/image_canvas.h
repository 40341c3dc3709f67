// A picture that can be zoomed, dragged and pointed at. Positions are in its own pixels. UI thread.
#pragma once

#include <QEvent>
#include <QImage>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPoint>
#include <QPointF>
#include <QResizeEvent>
#include <QWheelEvent>
#include <QWidget>
#include <optional>

namespace stillframe::client::views {

class ImageCanvas : public QWidget {
    Q_OBJECT

public:
    ImageCanvas();

    void setImage(const QImage& image); // one of the same size keeps the zoom
    const QImage& image() const { return m_image; }
    // Shown to the right of that share of the width, if it has the same size.
    void setWipe(const QImage& other, double share);
    void setMark(std::optional<QPoint> pixel);
    void fit();
    void setZoom(double zoom); // screen pixels for each of the picture's
    double zoom() const;
    QPointF placeOf(QPointF pixel) const;
    std::optional<QPoint> hovered() const { return m_hovered; }

signals:
    void hoverChanged();
    void picked(QPoint pixel);
    void menuWanted(QPoint pixel, QPoint onScreen);
    void zoomChanged();

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { emit zoomChanged(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { hover({}); }

    void paintImage(QPainter& painter, const QImage& image) const;
    void paintMagnifier(QPainter& painter, QPoint pixel) const;
    void zoomAbout(QPointF place, double zoom);
    void moveTo(QPointF centre);
    void hover(std::optional<QPoint> pixel);
    double scale() const { return zoom() / devicePixelRatioF(); }
    QPointF positionAt(QPointF place) const;
    std::optional<QPoint> pixelAt(QPointF place) const;

    QImage m_image;
    QImage m_other;
    double m_wipe = 0;
    std::optional<double> m_zoom; // empty while it fits the widget
    QPointF m_centre;             // what is in the widget's middle
    std::optional<QPoint> m_mark;
    std::optional<QPoint> m_hovered;
    QPointF m_grip;
    bool m_dragging = false;
};

} // namespace stillframe::client::views
