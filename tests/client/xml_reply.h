// Replies made by the server's own writers, so that the tests notice when the two sides part.
#pragma once

#include "protocol/xml_forms.h"

namespace stillframe::client {

std::string xmlReply(const auto&... values) {
    protocol::XmlDocument document("XML");
    protocol::write(document.root(), values...);
    return document.str();
}

} // namespace stillframe::client
