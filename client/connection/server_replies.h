// What a server says of itself and its processes. Like every reader in this folder, these run on
// any thread, and throw on a reply of another form.
#pragma once

#include <QByteArray>
#include <QImage>
#include <QString>
#include <QStringList>
#include <vector>

namespace stillframe::client::connection {

// A process that uses two APIs is two of these.
struct Process {
    QString name;
    qint64 pid = 0;
    QString api;
    QString commandLine;
    bool live = false; // false once it has ended, and for a file
    bool held = false; // by a capture
    bool file = false;
    qint64 capturedFrame = 0; // 0 if it has no capture

    bool operator==(const Process&) const = default;
};

// A command, or a node that holds others.
struct Command {
    QString name;
    QString url;
    QString help;
    QStringList arguments;
    bool takesValue = false;
    bool isSetting = false; // without a value, it reads the value
    bool takesBody = false;
    std::vector<Command> children;
};

std::vector<Process> readProcesses(const QByteArray& xml);
double readSpeed(const QByteArray& xml);
Command readCommandTree(const QByteArray& xml);

QImage readPicture(const QByteArray& png);
QString indentedXml(const QByteArray& xml); // empty if it is not XML

} // namespace stillframe::client::connection
