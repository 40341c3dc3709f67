#include "client/connection/request.h"

#include <QRegularExpression>
#include <QUrl>

namespace stillframe::client::connection {

QString withArgument(const QString& path, const QString& name, const QString& value) {
    return path + (path.contains('?') ? '&' : '?') + name + '=' +
           QString::fromLatin1(QUrl::toPercentEncoding(value, ":,"));
}

QString withArgument(const QString& path, const QString& name, qint64 value) {
    return withArgument(path, name, QString::number(value));
}

QString withArguments(QString path, std::initializer_list<std::pair<const char*, QVariant>> list) {
    for (const auto& [name, value] : list)
        path = withArgument(path, name, value.toString());
    return path;
}

QString shellWord(const QString& text) {
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_+=:,./-]+\z)");
    return text.contains(harmless) ? text : '\'' + QString(text).replace('\'', "'\\''") + '\'';
}

} // namespace stillframe::client::connection
