// What a draw uses: its pipeline, resources, tables and mesh. Any thread.
#pragma once

#include <QByteArray>
#include <QSize>
#include <QString>
#include <QStringList>
#include <QVector3D>
#include <array>
#include <optional>
#include <vector>

namespace stillframe::client::connection {

struct Property {
    QString section; // State, Constants, Textures or Buffers
    QString group;
    QString name;
    QString value;
    QString type;                         // `resource` if the value is the id of one
    std::optional<QString> defaultValue;  // only if it differs
    std::optional<QString> previousValue; // only if it differs from the draw before

    // A state that nobody has touched, of the context or of what is bound. A binding's own facts,
    // such as its size, are named in lower case.
    bool isAtDefault() const {
        return !defaultValue && section != "Constants" && (section == "State" || name.isUpper());
    }
    // Not the defaults that merely come with a new binding.
    bool isChanged() const { return previousValue && !(previousValue->isEmpty() && isAtDefault()); }
};

struct Stage {
    QString name;
    QString title;
    bool used = false;
    QString program;
    QString language;
    QStringList sources; // several may be linked into one stage
    bool replaced = false;
    QString log;
    QString noSource; // why there is none
    std::vector<Property> properties;
};

struct Pipeline {
    std::vector<Stage> stages;
    QStringList notes;
};

struct Resource {
    QString id;
    QString kind;
    QString label;
    QString format;
    QSize size; // empty for anything but an image
    int layers = 0;
    int mips = 0;
    int samples = 0;
    qint64 bytes = 0;
    std::vector<int> readBy;
    std::vector<int> writtenBy;
    bool leftOut = false; // the capture lacks its contents
};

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

Pipeline readPipeline(const QByteArray& xml);
std::vector<Resource> readResources(const QByteArray& xml);
Rows readRows(const QByteArray& xml);
Shape readShape(const QByteArray& obj);

} // namespace stillframe::client::connection
