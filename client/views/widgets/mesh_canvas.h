// A mesh that can be turned, moved and zoomed. UI thread; it is drawn on the thread pool.
#pragma once

#include "client/connection/worker.h"
#include "client/models/mesh_picture.h"

#include <QMouseEvent>
#include <QPaintEvent>
#include <QResizeEvent>
#include <QWheelEvent>
#include <QWidget>

namespace stillframe::client::views {

class MeshCanvas : public QWidget {
public:
    MeshCanvas();

    void setShape(connection::Shape shape, bool onScreen);
    void setSolid(bool solid);
    void markPoint(int point);
    void resetCamera();

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void redraw();

    models::MeshScene m_scene;
    connection::Worker m_painter;
    QImage m_picture;
    QPointF m_grip;
};

} // namespace stillframe::client::views
