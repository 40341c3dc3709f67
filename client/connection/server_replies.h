// A server's processes, their speed and their pictures. Any thread.
#pragma once

#include "client/connection/replies.h"

#include <QImage>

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

std::vector<Process> readProcesses(const QByteArray& xml);
double readSpeed(const QByteArray& xml);

QImage readPicture(const QByteArray& png);

} // namespace stillframe::client::connection
