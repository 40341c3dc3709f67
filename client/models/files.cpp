#include "client/models/files.h"

#include <QBuffer>
#include <QFile>
#include <QRegularExpression>
#include <QSaveFile>

namespace stillframe::client::models {
namespace {

QString writeFrom(QIODevice& source, const QString& path) {
    QSaveFile file(path);
    bool good = file.open(QIODevice::WriteOnly);
    while (good && !source.atEnd())
        good = file.write(source.read(1 << 20)) > 0;
    if (good && file.commit())
        return {};
    return QObject::tr("Cannot write %1: %2. Choose another place.").arg(path, file.errorString());
}

} // namespace

QString writeFile(const QString& path, const QByteArray& bytes) {
    QBuffer source;
    source.setData(bytes);
    source.open(QIODevice::ReadOnly);
    return writeFrom(source, path);
}

QString copyFile(const QString& from, const QString& to) {
    QFile source(from);
    if (!source.open(QIODevice::ReadOnly))
        return QObject::tr("Cannot read %1: %2.").arg(from, source.errorString());
    return writeFrom(source, to);
}

QString fileNameFor(const QString& title) {
    return QString(title).replace(QRegularExpression("[^A-Za-z0-9_]+"), "-");
}

} // namespace stillframe::client::models
