#include "client/views/widgets/mesh_canvas.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::client::views {

MeshCanvas::MeshCanvas() {
    setObjectName("meshCanvas");
    setMinimumSize(100, 80);
    setCursor(Qt::OpenHandCursor);
}

void MeshCanvas::setShape(connection::Shape shape, bool onScreen) {
    m_scene.shape = std::make_shared<connection::Shape>(std::move(shape));
    if (std::exchange(m_scene.withScreen, onScreen) != onScreen)
        m_scene.camera = {};
    redraw();
}

void MeshCanvas::setSolid(bool solid) {
    m_scene.solid = solid;
    redraw();
}

void MeshCanvas::markPoint(int point) {
    if (std::exchange(m_scene.markedPoint, point) != point)
        redraw();
}

void MeshCanvas::resetCamera() {
    m_scene.camera = {};
    redraw();
}

void MeshCanvas::redraw() {
    if (!m_scene.shape)
        return;
    const qreal ratio = devicePixelRatioF();
    m_painter.run([scene = m_scene, pixels = size() * ratio,
                   ratio] { return models::drawMesh(scene, pixels, ratio); },
                  [this](const QImage& picture) {
                      m_picture = picture;
                      update();
                  });
}

void MeshCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x30, 0x32, 0x36));
    painter.drawImage(0, 0, m_picture);
    painter.setPen(Qt::lightGray);
    painter.drawText(rect().adjusted(6, 0, 0, -4), Qt::AlignBottom,
                     tr("Drag to turn, right-drag to move, scroll to zoom."));
}

void MeshCanvas::wheelEvent(QWheelEvent* event) {
    const float zoom = std::clamp(
        m_scene.camera.zoom * std::pow(2.0F, event->angleDelta().y() / 360.0F), 1e-3F, 1e3F);
    m_scene.camera.shift *= zoom / m_scene.camera.zoom;
    m_scene.camera.zoom = zoom;
    redraw();
}

void MeshCanvas::mousePressEvent(QMouseEvent* event) {
    m_grip = event->position();
}

void MeshCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - std::exchange(m_grip, event->position());
    models::MeshCamera& camera = m_scene.camera;
    if (event->buttons().testFlag(Qt::LeftButton))
        camera.turn = (QQuaternion::fromEulerAngles(moved.y() / 2, moved.x() / 2, 0) * camera.turn)
                          .normalized();
    else
        camera.shift += moved / std::min(width(), height());
    redraw();
}

} // namespace stillframe::client::views
