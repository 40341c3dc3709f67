// Tables, meshes and pixels, in the terms that the widgets take. Any thread.
#pragma once

#include "client/connection/replies.h"
#include "protocol/data/debugging_data.h"

#include <QVector3D>
#include <array>

namespace stillframe::client::connection {

// One page of a buffer or a mesh.
struct Rows {
    QStringList columns;
    std::vector<QStringList> cells;
    qint64 first = 0;
    qint64 total = 0;
    QStringList notes;
};

struct Shape {
    std::vector<QVector3D> points;              // one for each row of the mesh
    std::vector<std::array<int, 3>> primitives; // a line or a point repeats its last corner
};

struct ChannelSummary {
    QString name;
    std::optional<double> lowest; // both are empty if no value is finite
    std::optional<double> highest;
    qint64 nans = 0;
    qint64 infinities = 0;
    std::vector<qint64> bins; // from the lowest to the highest
};

std::vector<ChannelSummary> readSummary(const QByteArray& xml);
protocol::PixelValue readPixel(const QByteArray& xml); // or the first of some texels
Rows readRows(const QByteArray& xml);
Shape readShape(const QByteArray& obj);

} // namespace stillframe::client::connection
