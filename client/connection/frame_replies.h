// What a captured frame consists of, and how far its replay can be trusted. Any thread.
#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <optional>
#include <vector>

namespace stillframe::client::connection {

struct Draw {
    QString call;
    QString parameters;
    QString error;
};

// A pass, a pair of markers, a single marker or a draw.
struct OutlineNode {
    enum class Kind { Draw, Pass, Group, Marker };
    Kind kind = Kind::Draw;
    int parent = -1; // an earlier node; -1 at the top
    int first = 0;   // of the draws inside; one more than `last` if there are none
    int last = 0;
    QString name; // empty for a draw
    QString program;
};

struct Outline {
    std::vector<OutlineNode> nodes; // parents come before their children
    std::vector<OutlineNode> passes;
    bool passesComplete = true; // false if markers hide some
    QStringList warnings;
};

struct Fidelity {
    std::optional<qint64> differingPixels; // empty if there is no picture to compare with
    qint64 totalPixels = 0;
    QString driver;
    QStringList warnings;
    QStringList differingResources; // of the targets and buffers that the frame wrote
    QStringList missingResources;   // that draws use, and the capture lacks
};

// One of a process's open captures.
struct ListedCapture {
    int id = 0;
    qint64 frame = 0;
};

// An experiment: a change to the replay, which never reaches the program or the file.
struct Change {
    int id = 0;
    QString kind; // shader, off, state or uniform
    int draw = 0;
    int last = 0;
    QString name;
    QString value;

    bool operator==(const Change&) const = default;
};

std::vector<Draw> readDraws(const QByteArray& xml);
Outline readOutline(const QByteArray& xml);
Fidelity readFidelity(const QByteArray& xml);
std::vector<ListedCapture> readCaptures(const QByteArray& xml);
std::vector<Change> readChanges(const QByteArray& xml);

} // namespace stillframe::client::connection
