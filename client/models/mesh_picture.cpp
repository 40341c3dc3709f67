#include "client/models/mesh_picture.h"

#include <QLineF>
#include <QMatrix4x4>
#include <QPainter>
#include <QPen>
#include <QPolygonF>
#include <QVector2D>
#include <algorithm>

namespace stillframe::client::models {
namespace {

constexpr QRgb edge = 0xff1c2c40;

// From the mesh's space to pixels; a greater z is nearer.
QMatrix4x4 projectionOf(const MeshScene& scene, QSize pixels) {
    const connection::Shape& shape = *scene.shape;
    QVector3D low(-1, -1, -1);
    QVector3D high(1, 1, 1);
    if (!scene.withScreen && !shape.primitives.empty()) {
        low = high = shape.points[shape.primitives[0][0]];
        for (const auto& corners : shape.primitives) {
            for (const int corner : corners) {
                for (int axis = 0; axis < 3; ++axis) {
                    low[axis] = std::min(low[axis], shape.points[corner][axis]);
                    high[axis] = std::max(high[axis], shape.points[corner][axis]);
                }
            }
        }
    }
    const float across = scene.withScreen ? 2.1F : (high - low).length();
    const float side = static_cast<float>(std::min(pixels.width(), pixels.height()));
    const float scale = 0.95F * side * scene.camera.zoom / (across > 0 ? across : 1);
    QMatrix4x4 projection;
    projection.translate(QVector3D(QRectF({}, pixels).center() + scene.camera.shift * side));
    projection.scale(scale, -scale, scale);
    projection.rotate(scene.camera.turn);
    projection.scale(1, 1, scene.withScreen ? -1 : 1); // depth grows away from the eye
    projection.translate(-(low + high) / 2);
    return projection;
}

void fillTriangle(QImage& image, std::vector<float>& depths, const std::array<QVector3D, 3>& at) {
    const QVector3D normal = QVector3D::crossProduct(at[1] - at[0], at[2] - at[0]);
    if (!std::isnormal(normal.z()))
        return;
    const float light = 0.55F + 0.45F * std::abs(normal.normalized().z());
    const QRgb face = qRgb(int(150 * light), int(190 * light), int(235 * light));
    const auto span = [&](int axis, int size) {
        const auto [low, high] = std::minmax({at[0][axis], at[1][axis], at[2][axis]});
        return std::pair(int(std::clamp<float>(low, 0, size)),
                         int(std::clamp<float>(high + 1, 0, size)));
    };
    std::array<float, 3> heights{}; // of each corner above the side across from it
    for (int corner = 0; corner < 3; ++corner)
        heights[corner] = std::abs(normal.z()) /
                          (at[(corner + 1) % 3] - at[(corner + 2) % 3]).toVector2D().length();
    const auto [left, right] = span(0, image.width());
    const auto [top, bottom] = span(1, image.height());
    for (int y = top; y < bottom; ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = left; x < right; ++x) {
            float depth = 0;
            float margin = std::numeric_limits<float>::max();
            for (int corner = 0; corner < 3; ++corner) {
                const QVector3D a = at[(corner + 1) % 3] - QVector3D(x + 0.5F, y + 0.5F, 0);
                const QVector3D b = at[(corner + 2) % 3] - QVector3D(x + 0.5F, y + 0.5F, 0);
                const float weight = (a.x() * b.y() - a.y() * b.x()) / normal.z();
                depth += weight * at[corner].z();
                margin = std::min(margin, weight * heights[corner]);
            }
            if (float& nearest = depths[y * image.width() + x]; margin >= 0 && depth > nearest) {
                nearest = depth;
                line[x] = margin < 0.5F ? edge : face;
            }
        }
    }
}

} // namespace

int pointAt(const MeshScene& scene, QSize pixels, QPointF place, double reach) {
    const QMatrix4x4 projection = projectionOf(scene, pixels);
    int best = -1;
    QVector3D bestPlace;
    const auto distanceOf = [&](QVector3D point) {
        return QLineF(point.toPointF(), place).length();
    };
    for (const auto& corners : scene.shape->primitives) {
        for (const int corner : corners) {
            const QVector3D point = projection.map(scene.shape->points[corner]);
            // Among neighbours on one surface the pointer decides, and else the depth.
            const bool isBehind = point.z() < bestPlace.z() - reach;
            const bool isBefore = point.z() > bestPlace.z() + reach;
            if (distanceOf(point) <= reach &&
                (best < 0 || isBefore || (!isBehind && distanceOf(point) < distanceOf(bestPlace))))
                std::tie(best, bestPlace) = std::pair(corner, point);
        }
    }
    return best;
}

QImage drawMesh(const MeshScene& scene, QSize pixels, qreal pixelRatio) {
    QImage image(pixels.expandedTo({1, 1}), QImage::Format_RGB32);
    image.fill(scene.dark ? 0xff222428 : 0xffffffff);
    const QRgb wire = scene.dark ? 0xff8cc4ff : 0xff1f5fb8;
    const QMatrix4x4 projection = projectionOf(scene, image.size());
    std::vector<QVector3D> points = scene.shape->points;
    for (QVector3D& point : points)
        point = projection.map(point);

    std::vector<float> depths(std::size_t(image.width()) * image.height(),
                              std::numeric_limits<float>::lowest());
    QList<QLineF> lines;
    QList<QPointF> dots;
    bool marked = false; // a point that no primitive has was not placed
    for (const auto& [a, b, c] : scene.shape->primitives) {
        const QLineF first(points[a].toPointF(), points[b].toPointF());
        marked =
            marked || a == scene.markedPoint || b == scene.markedPoint || c == scene.markedPoint;
        if (a == b && b == c)
            dots << first.p1();
        else if (b == c)
            lines << first;
        else if (scene.solid)
            fillTriangle(image, depths, {points[a], points[b], points[c]});
        else
            lines << first << QLineF(first.p2(), points[c].toPointF())
                  << QLineF(points[c].toPointF(), first.p1());
    }

    QPainter painter(&image);
    painter.setPen(QPen(QColor(wire), 0));
    painter.drawLines(lines);
    painter.setPen(QPen(QColor(wire), 3 * pixelRatio));
    painter.drawPoints(dots.constData(), static_cast<int>(dots.size()));
    painter.setRenderHint(QPainter::Antialiasing);
    if (scene.withScreen) {
        QPolygonF screen;
        for (const QVector3D corner : {QVector3D(-1, -1, 0), {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}})
            screen << projection.map(corner).toPointF();
        painter.setPen(QPen(Qt::gray, pixelRatio, Qt::DashLine));
        painter.drawPolygon(screen);
    }
    painter.setPen(QPen(QColor(0xf0, 0x60, 0x10), 2.5 * pixelRatio));
    if (marked)
        painter.drawEllipse(points[scene.markedPoint].toPointF(), 5 * pixelRatio, 5 * pixelRatio);
    painter.end();
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

} // namespace stillframe::client::models
