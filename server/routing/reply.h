// What a route answers, in no HTTP library's terms. Plain values.
#pragma once

#include "protocol/data/wire.h"
#include "protocol/forms/xml.h"

#include <memory>

namespace stillframe::server::routing {

struct Reply {
    // A body too large to hold in memory.
    struct File {
        int descriptor = -1;
        std::shared_ptr<void> owner; // keeps it open
    };

    std::string contentType;
    std::string body;
    std::optional<File> file;
};

inline Reply textReply(std::string text, const std::string& type = "text/plain") {
    return {type + "; charset=utf-8", std::move(text)};
}

inline Reply xmlReply(const protocol::XmlDocument& document) {
    return textReply(document.str(), "text/xml");
}

// PerfStudio's form for a short answer: <HTML>OK</HTML>
inline Reply htmlReply(std::string_view text) {
    protocol::XmlDocument document("HTML");
    document.root().text(text);
    return textReply(document.str(), "text/html");
}

inline Reply pngReply(const protocol::Bytes& png) {
    return {"image/png", {reinterpret_cast<const char*>(png.data()), png.size()}};
}

} // namespace stillframe::server::routing
