// Writes files whole or not at all. Each returns what went wrong, or nothing. Any thread.
#pragma once

#include <QByteArray>
#include <QString>

namespace stillframe::client::models {

QString writeFile(const QString& path, const QByteArray& bytes);
QString copyFile(const QString& from, const QString& to);

QString fileNameFor(const QString& title); // keeps only what is harmless in a name

} // namespace stillframe::client::models
