// Replies made by the server's own writers, so that the tests notice when the two sides part.
#pragma once

#include "protocol/forms/xml_forms.h"

#include <QByteArray>

namespace stillframe::client {

QByteArray xmlReply(const auto&... values) {
    protocol::XmlDocument document("XML");
    write(document.root(), values...);
    return QByteArray::fromStdString(document.str());
}

} // namespace stillframe::client
