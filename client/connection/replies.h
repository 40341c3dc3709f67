// Reads a reply by its description in protocol/forms. Like every reader in this folder, it runs on
// any thread, and throws on a reply of another form.
#pragma once

#include "protocol/forms/form.h"

#include <QByteArray>
#include <QString>
#include <QStringList>

namespace stillframe::client {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

inline QStringList toQt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts)
        list << toQt(text);
    return list;
}

namespace connection {

inline std::string_view viewOf(const QByteArray& bytes) {
    return {bytes.constData(), std::size_t(bytes.size())};
}

template <class Value>
Value readReply(const QByteArray& xml) {
    return protocol::read<Value>(viewOf(xml));
}

} // namespace connection
} // namespace stillframe::client
