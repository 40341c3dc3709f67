#include "client/connection/launch.h"

#include "client/connection/request.h"

#include <QFileInfo>
#include <span>
#include <wordexp.h>

namespace stillframe::client::connection {

std::optional<QStringList> splitWords(const QString& text) {
    const QString line = QString(text).replace('\r', ' ').replace('\n', ' ');
    wordexp_t found{};
    if (wordexp(line.toLocal8Bit().constData(), &found, WRDE_NOCMD) != 0)
        return std::nullopt;
    QStringList words;
    for (const char* word : std::span(found.we_wordv, found.we_wordc))
        words << QString::fromLocal8Bit(word);
    wordfree(&found);
    return words;
}

QString joinWords(const QStringList& words) {
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellWord(word);
    return quoted.join(' ');
}

QString faultOf(const Launch& launch) {
    if (launch.command.empty())
        return QObject::tr("There is no program to launch. Name one.");
    if (launch.server.isEmpty() && !launch.folder.isEmpty() && !QFileInfo(launch.folder).isDir())
        return QObject::tr("There is no folder %1. Choose another, or none.").arg(launch.folder);
    if (launch.captureFrame > 0 && launch.framesInCapture > 1)
        return QObject::tr("A frame that is named beforehand is captured alone. For several, leave "
                           "its number out, and press Capture.");
    for (const QString& variable : launch.environment) {
        if (variable.indexOf('=') < 1)
            return QObject::tr(
                       "'%1' sets no variable. Write NAME=VALUE, with quotes around a value "
                       "that has spaces.")
                .arg(variable);
    }
    return {};
}

} // namespace stillframe::client::connection
