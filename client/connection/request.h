// One HTTP request, and what can come of it other than a reply. Plain values.
#pragma once

#include <QByteArray>
#include <QList>
#include <QString>
#include <QVariant>
#include <optional>

namespace stillframe::client::connection {

constexpr int usualPatience = 20'000;

struct Request {
    QString path;
    QString activity; // what the user waits for; empty for work in the background
    bool reportsProgress = false;
    std::optional<QByteArray> body; // makes it a POST
    QString file;                   // takes the reply, which then need not fit in memory
    int patience = 0;               // milliseconds of silence before it fails; 0 for no limit
    QList<std::pair<QByteArray, QByteArray>> headers;
};

struct Failure {
    QString message; // in plain words, for the user
    int status = 0;  // 0 if the server did not answer
    bool cancelled = false;
};

struct Progress {
    QString activity;
    qint64 done = 0;
    qint64 total = 0; // 0 if unknown
};

// The path with one more argument, whose value may be any text.
QString withArgument(const QString& path, const QString& name, const QString& value);
QString withArgument(const QString& path, const QString& name, qint64 value);
QString withArguments(QString path, std::initializer_list<std::pair<const char*, QVariant>> list);

// A word that a shell takes for exactly that text.
QString shellWord(const QString& text);

} // namespace stillframe::client::connection
