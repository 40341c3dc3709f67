// Draws a mesh from any side, without a graphics driver: the one at hand may be the one that is
// broken. Any thread.
#pragma once

#include "client/connection/inspection_replies.h"

#include <QImage>
#include <QQuaternion>
#include <memory>

namespace stillframe::client::models {

struct MeshCamera {
    QQuaternion turn;
    float zoom = 1;
    QPointF shift; // in parts of the picture's shorter side
};

struct MeshScene {
    std::shared_ptr<const connection::Shape> shape;
    MeshCamera camera;
    bool solid = true;
    bool withScreen = false; // the points are on the screen, from -1 to 1, whose edge is drawn
    int markedPoint = -1;
    bool dark = true;
};

QImage drawMesh(const MeshScene& scene, QSize pixels, qreal pixelRatio);
// Of the corners within `reach` pixels, the nearest to the eye; -1 if there is none.
int pointAt(const MeshScene& scene, QSize pixels, QPointF place, double reach);

} // namespace stillframe::client::models
