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

protocol::PixelValue readPixel(const QByteArray& xml); // or the first of some texels
Rows readRows(const QByteArray& xml);
Shape readShape(const QByteArray& obj);

} // namespace stillframe::client::connection
