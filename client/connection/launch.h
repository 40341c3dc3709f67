// How to start a program, and how people type that. Any thread.
#pragma once

#include <QString>
#include <QStringList>
#include <optional>

namespace stillframe::client::connection {

struct Launch {
    QStringList command;
    QString folder;
    QStringList environment; // NAME=VALUE, on top of the client's own
    int captureFrame = 0;    // 0 to wait for the user
    QString kernel;          // to capture at that dispatch; empty to wait for the user
    qint64 dispatch = 1;
    QString server; // the address of one that allows launching; empty for this machine
    QString api;    // the only one to hook; empty for all
    bool callStacks = false;
    int framesInCapture = 1; // that Capture takes
    int lookBack = 0;        // how many frames are kept; 0 for none
};

// Splits as a shell does, with quotes, ~ and $NAME, but runs no command. Empty if a quote is open
// or a shell's operator stands outside quotes.
std::optional<QStringList> splitWords(const QString& text);
QString joinWords(const QStringList& words); // the reverse

// What is wrong with it, and the remedy; empty if nothing.
QString faultOf(const Launch& launch);

} // namespace stillframe::client::connection
